import { readFile } from 'node:fs/promises'
import { unescape as decodePercents } from 'node:querystring'
import type { Context } from '../../support/context.js'
import { messageOf, UsageError } from '../../support/errors.js'
import { type IndexSettings, urlsOf } from '../settings.js'

/** How to reach an index server over HTTP. */
export interface Endpoint {
  /** The product and its URLs, for messages. */
  readonly label: string
  /** Without credentials or a final slash. */
  readonly urls: readonly string[]
  readonly ca: string | undefined
  /** The value of an Authorization header. */
  readonly basic: string | undefined
  readonly apiKey: string | undefined
  /** Every form of the credentials, which a server or a proxy may echo. */
  readonly secrets: readonly string[]
  readonly timeoutMs: number
}

export async function endpointOf(
  product: string,
  settings: IndexSettings,
  context: Context,
): Promise<Endpoint> {
  const given = urlsOf(settings).map((url) => new URL(url))
  const urls = given.map((url) => url.origin + url.pathname.replace(/\/$/, ''))

  const username = settings.username ?? decodePercents(given[0]?.username ?? '')
  const password =
    secretOf(settings.passwordEnv, 'JEONGBON_INDEX_PASSWORD', context) ??
    decodePercents(given[0]?.password ?? '')
  if (password && !username) {
    throw new UsageError('CONFIG_INVALID', 'The index has a password but no user.', {
      hint: 'Set index.username.',
    })
  }
  const apiKey = secretOf(settings.apiKeyEnv, 'JEONGBON_INDEX_API_KEY', context)?.trim()
  // HTTP libraries quote a malformed header in their errors.
  if (apiKey && /[^\x20-\x7e]/.test(apiKey)) {
    throw new UsageError('CONFIG_INVALID', "The index's API key is not printable ASCII.", {
      hint: 'Copy the key into its environment variable again.',
    })
  }

  const login = username && Buffer.from(`${username}:${password}`).toString('base64')

  return {
    label: `${product} at ${urls.join(', ')}`,
    urls,
    ca: settings.ca && (await readSettingFile('index.ca', settings.ca)).toString(),
    basic: login ? `Basic ${login}` : undefined,
    apiKey,
    secrets: [login, password, apiKey ?? ''].filter(Boolean),
    timeoutMs: settings.timeoutMs,
  }
}

/** A variable that the settings name must be set; the usual one need not be. */
export function secretOf(
  named: string | undefined,
  usual: string,
  { env }: Context,
): string | undefined {
  const secret = env[named ?? usual]
  if (secret || !named) return secret || undefined
  // The name is left out, in case it is the secret itself, pasted in by mistake.
  throw new UsageError('CONFIG_INVALID', "The variable that holds the index's secret is not set.", {
    hint: 'Set the environment variable that index.passwordEnv or index.apiKeyEnv names.',
  })
}

export async function readSettingFile(setting: string, path: string): Promise<Buffer> {
  try {
    return await readFile(path)
  } catch (error) {
    throw new UsageError('CONFIG_INVALID', `Cannot read ${setting}: ${messageOf(error)}.`, {
      hint: `Correct the path in ${setting}.`,
    })
  }
}

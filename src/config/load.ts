import { existsSync, readFileSync, statSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, resolve } from 'node:path'
import { checkName } from '../catalog/tenants.js'
import { resolveLocation } from '../connectors/location.js'
import type { Environment } from '../support/context.js'
import { decodeText } from '../support/decode.js'
import { messageOf, UsageError } from '../support/errors.js'
import { describeProblem } from './problems.js'
import { type Config, configSchema, type Settings } from './schema.js'

const DEFAULT_FILE = 'jeongbon.yaml'
const FILE_BYTES_MAX = 8 * 2 ** 20

/** Reads a file, the default file if it exists, or settings that a program passes. */
export function loadConfig(source: string | Settings | undefined, env: Environment): Config {
  if (typeof source === 'object') return settle(source, 'the settings', resolve(), env)
  if (source === undefined && !existsSync(DEFAULT_FILE)) return settle({}, '', resolve(), env)
  const file = source ?? DEFAULT_FILE
  return settle(readYaml(file), file, dirname(resolve(file)), env)
}

function invalid(message: string): UsageError {
  return new UsageError('CONFIG_INVALID', message, {
    hint: 'Correct it; see docs/configuration.md.',
  })
}

function readYaml(file: string): unknown {
  // Loaded here, so that a command without a file starts sooner.
  const { parse }: typeof import('yaml') = createRequire(import.meta.url)('yaml')
  try {
    if (statSync(file).size > FILE_BYTES_MAX) throw new Error('it is larger than 8 MiB')
    const text = decodeText(readFileSync(file))
      .normalize('NFC')
      .replace(/\r\n?/g, '\n')
      .replaceAll(':\u00A0', ': ')
    return parse(text, { merge: true, logLevel: 'error' }) ?? {}
  } catch (error) {
    // The parser's further lines quote the file, which may hold a password.
    const reason = messageOf(error).replace(/:?\n[\s\S]*/, '')
    throw invalid(`Cannot read ${file}: ${reason}.`)
  }
}

function settle(written: unknown, name: string, base: string, env: Environment): Config {
  if (typeof written !== 'object' || written === null || Array.isArray(written)) {
    throw invalid(`Expected "key: value" lines in ${name}.`)
  }
  // A section whose lines are all commented out reads as null.
  const settings = Object.fromEntries(Object.entries(written).filter(([, value]) => value !== null))
  if (typeof settings.dictionary === 'string') {
    settings.dictionary = readYaml(resolve(base, settings.dictionary))
  }
  for (const key of ['catalog', 'cache']) settings[key] = expanded(settings[key], env)
  if (settings.index?.url) {
    settings.index = { ...settings.index, url: expanded(settings.index.url, env) }
  }

  const result = configSchema.safeParse(settings)
  if (!result.success) throw invalid(`In ${name}, ${describeProblem(result.error)}.`)
  return withAbsolutePaths(result.data, base)
}

/** Only the addresses of services take `${NAME}`, since the catalog stores other settings. */
function expanded(value: unknown, env: Environment): unknown {
  if (typeof value !== 'string') return value
  return value.replace(/\$\{(\w+)\}/g, (_, name: string) => {
    const found = env[name]
    if (found === undefined) throw invalid(`The environment variable ${name} is not set.`)
    return found
  })
}

function withAbsolutePaths(config: Config, base: string): Config {
  for (const section of [config.embedding, config.reranker]) {
    if (typeof section !== 'object' || section.url || !section.model) continue
    const folder = resolve(base, section.model)
    if (section.model.startsWith('.') || existsSync(folder)) section.model = folder
  }
  const { index } = config
  if (index.ca) index.ca = resolve(base, index.ca)
  if (index.nori?.dictionary) index.nori.dictionary = resolve(base, index.nori.dictionary)

  const connectors = Object.entries(config.connectors).map(([name, settings]) => [
    checkName('connector', name),
    settings.type ? settings : { ...settings, path: resolveLocation(settings.path, base) },
  ])
  return { ...config, connectors: Object.fromEntries(connectors) }
}

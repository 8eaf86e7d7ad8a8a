import type pg from 'pg'
import type { Environment } from './context.js'

/** Errors after which to switch between TLS and plain text: the server lacks one, or refuses it. */
const WORTH_THE_OTHER_WAY = /^(?:28000|EPROTO|ERR_SSL_\w+) |^ The server does not support SSL/

/** Sets a URL's TLS parameters from the environment and psql's defaults. */
export function completeTls(params: URLSearchParams, env: Environment): void {
  const fill = (key: string, value: string | undefined) => {
    if (value && !params.has(key)) params.set(key, value)
  }
  fill('sslrootcert', env.PGSSLROOTCERT)
  fill('sslmode', env.PGSSLMODE)
  if (params.has('sslrootcert')) fill('sslmode', 'verify-full')
  if (params.get('sslrootcert') === 'system') {
    // Node's authorities vouch for anyone's server, so they prove nothing without the host's name.
    params.delete('sslrootcert')
    if (params.get('sslmode') !== 'disable') params.set('sslmode', 'verify-full')
  }
  // With these the driver insists on TLS by itself.
  if (!['ssl', 'sslcert', 'sslkey'].some((key) => params.has(key))) fill('sslmode', 'prefer')
  fill('uselibpqcompat', 'true')
}

/**
 * psql's `prefer` and `allow` try one of TLS and plain text, and then the other. The driver tries
 * only one, so a pool keeps here which of the two its next connection uses.
 */
export class TlsChoice {
  readonly #urls: readonly string[]
  #current = 0
  readonly #refusals = new WeakSet<Error>()

  constructor(url: URL) {
    const withMode = (mode: string): string => {
      const copy = new URL(url)
      copy.searchParams.set('sslmode', mode)
      return copy.href
    }
    const mode = url.searchParams.get('sslmode')
    const both = [withMode('prefer'), withMode('disable')]
    this.#urls = mode === 'prefer' ? both : mode === 'allow' ? both.toReversed() : [url.href]
  }

  get url(): string {
    return this.#urls[this.#current] as string
  }

  /** Told of each connection that fails, with the URL that it used. */
  noteFailure(url: string, error: Error): void {
    const code = 'code' in error ? String(error.code) : ''
    if (this.#urls.length < 2 || !WORTH_THE_OTHER_WAY.test(`${code} ${error.message}`)) return
    this.#current = 1 - this.#urls.indexOf(url)
    this.#refusals.add(error)
  }

  /** For when no connection is left: the server may come back with other settings. */
  reset(): void {
    this.#current = 0
  }

  async connect(attempt: () => Promise<pg.PoolClient>): Promise<pg.PoolClient> {
    try {
      return await attempt()
    } catch (first) {
      if (!this.#refusals.has(first as Error)) throw first
      return attempt().catch((second: Error) => {
        // If both ways are refused, the server's first answer says why, such as an unknown user.
        const isAnswer = (first as { code?: string }).code === '28000'
        throw isAnswer && this.#refusals.has(second) ? first : second
      })
    }
  }
}

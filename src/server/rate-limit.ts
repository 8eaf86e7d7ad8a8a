import { HttpError } from './problems.js'

const MINUTE_MS = 60_000

/** A bucket for each account that holds a minute's requests, and fills evenly. */
export class RateLimit {
  /** When each bucket will be full again. Least recently used first. */
  readonly #fullAt = new Map<string, number>()

  constructor(private readonly perMinute: number) {}

  take(account: string): void {
    const now = performance.now()
    for (const [idle, fullAt] of this.#fullAt) {
      if (fullAt > now) break
      this.#fullAt.delete(idle)
    }
    const debtMs = Math.max((this.#fullAt.get(account) ?? 0) - now, 0) + MINUTE_MS / this.perMinute
    if (debtMs > MINUTE_MS) {
      throw new HttpError(429, 'RATE_LIMITED', `Over ${this.perMinute} requests a minute.`, {
        hint: 'Wait as long as Retry-After says, or raise server.limits.requestsPerMinute.',
        retryAfterSeconds: Math.ceil((debtMs - MINUTE_MS) / 1000),
      })
    }
    this.#fullAt.delete(account)
    this.#fullAt.set(account, now + debtMs)
  }
}

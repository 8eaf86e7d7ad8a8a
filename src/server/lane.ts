import { HttpError } from './problems.js'

export interface LaneLimits {
  readonly concurrent: number
  readonly waiting: number
  readonly waitMs: number
}

/** Bounds how many requests run at once and how many wait, in order. The rest are refused. */
export class Lane {
  #working = 0
  readonly #waiting = new Set<() => void>()

  constructor(private readonly limits: LaneLimits) {}

  async run<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    signal.throwIfAborted()
    if (this.#working < this.limits.concurrent) this.#working++
    else await this.#wait(signal)
    try {
      return await work()
    } finally {
      const [next] = this.#waiting
      if (next) next()
      else this.#working--
    }
  }

  #wait(signal: AbortSignal): Promise<void> {
    if (this.#waiting.size >= this.limits.waiting) throw overloaded()
    return new Promise((resolve, reject) => {
      const leave = (then: () => void) => (): void => {
        this.#waiting.delete(admit)
        clearTimeout(timer)
        signal.removeEventListener('abort', abort)
        then()
      }
      const admit = leave(resolve)
      const abort = leave(() => reject(signal.reason))
      const shed = leave(() => reject(overloaded()))
      const timer = setTimeout(shed, this.limits.waitMs)
      signal.addEventListener('abort', abort)
      this.#waiting.add(admit)
    })
  }
}

function overloaded(): HttpError {
  return new HttpError(503, 'OVERLOADED', 'The server has too much of this work under way.', {
    hint: 'Try again after Retry-After.',
    retryAfterSeconds: 2,
  })
}

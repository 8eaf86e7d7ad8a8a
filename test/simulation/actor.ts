import { setImmediate } from 'node:timers/promises'

export class Killed extends Error {}

/** A simulated process. It stops before each contact with the outside, until it is let go on. */
export class Actor {
  state: 'running' | 'returned' | 'died' = 'running'
  /** It died, lost a write or outlived a lease, so what it embedded may be embedded again. */
  isExcused = false
  /** What it threw, if that was none of the faults that it was dealt. */
  surprise: unknown
  readonly waiting: { name: string; go(): void; stop(error: Error): void }[] = []
  #calls = 0

  constructor(
    readonly pid: number,
    readonly host: string,
    readonly startedAt: number,
  ) {}

  get isPolling() {
    return this.waiting.every(({ name }) => name === 'pause')
  }

  async step<T>(name: string, work: () => T | Promise<T>): Promise<T> {
    await new Promise<void>((go, stop) => {
      if (this.state === 'died') stop(new Killed())
      else this.waiting.push({ name, go, stop })
    })
    return this.busy(work)
  }

  /** Work that `rest` must wait for. */
  async busy<T>(work: () => T | Promise<T>): Promise<T> {
    this.#calls++
    try {
      return await work()
    } finally {
      this.#calls--
    }
  }

  /** Resolves once nothing more happens in this process without another step. */
  async rest() {
    do await setImmediate()
    while (this.#calls > 0 || (this.state === 'running' && this.waiting.length === 0))
  }

  /** Every further step is refused, so no clean-up reaches the outside, as after SIGKILL. */
  kill() {
    this.state = 'died'
    this.isExcused = true
    for (const { stop } of this.waiting.splice(0)) stop(new Killed())
  }
}

import type { Progress } from '../support/context.js'
import { duration, oneLine, printable } from './text.js'

const QUIET_MS = 700
const TERMINAL_INTERVAL_MS = 100
const LOG_INTERVAL_MS = 5_000

/** Shows how far a long task is and how long it has left: in place on a terminal, else in lines. */
export class ProgressLine {
  readonly #stream: NodeJS.WriteStream
  readonly #starts = new Map<string, { at: number; done: number; last: number }>()
  #shownAt = Number.NEGATIVE_INFINITY
  #isVisible = false

  constructor(stream: NodeJS.WriteStream) {
    this.#stream = stream
  }

  show(progress: Progress): void {
    const { task, done, total } = progress
    const now = performance.now()
    const earlier = this.#starts.get(task)
    const start = earlier && earlier.last <= done ? earlier : { at: now, done, last: done }
    start.last = done
    this.#starts.set(task, start)
    if (done >= total) {
      this.#starts.delete(task)
      this.clear()
      return
    }
    const { isTTY, columns } = this.#stream
    const intervalMs = isTTY ? TERMINAL_INTERVAL_MS : LOG_INTERVAL_MS
    if (now - start.at < QUIET_MS || now - this.#shownAt < intervalMs) return

    this.#shownAt = now
    const leftMs = ((now - start.at) * (total - done)) / (done - start.done)
    const left = Number.isFinite(leftMs) ? `, about ${duration(leftMs)} left` : ''
    const state = `: ${amount(progress)}${left}`
    const name = oneLine(printable(task))
    this.#isVisible = isTTY
    this.#stream.write(
      isTTY
        ? `\r\x1b[K${name.slice(0, Math.max(10, columns - state.length - 1))}${state}`
        : `${name}${state}\n`,
    )
  }

  clear(): void {
    if (this.#isVisible) this.#stream.write('\r\x1b[K')
    this.#isVisible = false
  }
}

function amount({ done, total, unit }: Progress): string {
  const percent = `${Math.floor((100 * done) / total)}%`
  if (unit === 'characters') return percent
  if (unit === 'bytes') return `${percent} of ${Math.ceil(total / 1e6)} MB`
  return `${done} of ${total} ${unit}`
}

import type { Workspace } from '../../workspace/workspace.js'

const FIRST_COUNT = 8
const COUNT_MAX = 512
const QUICK_MS = 700
const SLOW_MS = 3_000
/** If doubling a batch lengthens it by less than this factor, its time is mostly latency. */
const WAITING_FACTOR_MAX = 1.4

/**
 * Sizes batches by how long they take: large where documents are cheap, to spare commits, or where
 * a distant server takes as long for few as for many; small where they are costly, so that other
 * workers get their share and results appear early.
 */
export class Pace {
  #count = FIRST_COUNT
  #countMin = FIRST_COUNT
  #last: { count: number; tookMs: number } | undefined

  constructor(readonly clock: Pick<Workspace, 'now'>) {}

  /** `work` takes at most that many documents, and says whether it found any. */
  async timing(work: (countMax: number) => Promise<boolean>): Promise<boolean> {
    const [count, last, started] = [this.#count, this.#last, this.clock.now()]
    if (!(await work(count))) return false
    const tookMs = this.clock.now() - started
    this.#last = { count, tookMs }

    const isWaiting = last && count > last.count && tookMs < last.tookMs * WAITING_FACTOR_MAX
    if (isWaiting && tookMs >= QUICK_MS) this.#countMin = count
    if (!last || isWaiting || tookMs < QUICK_MS) this.#count = Math.min(COUNT_MAX, count * 2)
    else if (tookMs > SLOW_MS) this.#count = Math.max(this.#countMin, count / 2)
    return true
  }
}

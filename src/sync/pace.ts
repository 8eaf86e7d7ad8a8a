import type { Workspace } from '../workspace/workspace.js'

const FIRST_COUNT = 8
const COUNT_MAX = 512
const QUICK_MS = 700
const SLOW_MS = 3_000

/**
 * Sizes batches by how long they take: large where documents are cheap, to spare commits, and small
 * where they are costly, so that other workers get their share and results appear early.
 */
export class Pace {
  #count = FIRST_COUNT

  constructor(readonly clock: Pick<Workspace, 'now'>) {}

  /** `work` takes at most that many documents, and says whether it found any. */
  async timing(work: (countMax: number) => Promise<boolean>): Promise<boolean> {
    const started = this.clock.now()
    if (!(await work(this.#count))) return false
    const tookMs = this.clock.now() - started
    if (tookMs < QUICK_MS) this.#count = Math.min(COUNT_MAX, this.#count * 2)
    else if (tookMs > SLOW_MS) this.#count = Math.ceil(this.#count / 2)
    return true
  }
}

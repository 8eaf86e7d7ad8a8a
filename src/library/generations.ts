import type { Question } from '../evaluation/questions.js'
import type { BuildReport } from '../generations/build.js'
import type { Retained } from '../generations/choose.js'
import type { CompareOptions, Comparison } from '../generations/compare.js'
import type { RetireReport } from '../generations/retire.js'
import type { GenerationSummary } from '../generations/summary.js'
import type { SwitchReport } from '../generations/switch.js'
import { readGenerations } from '../workspace/generations.js'
import type { Workspace } from '../workspace/workspace.js'
import { type TenantOptions, tenantOf } from './tenant.js'

export type { BuildReport, Comparison, GenerationSummary, SwitchReport }

export interface SwitchOptions extends TenantOptions {
  /** A generation's id, or its start. By default, the one that the configuration asks for. */
  readonly generation?: string | undefined
  /** Switches even to one that is incomplete, or that compared worse. */
  readonly force?: boolean | undefined
}

/** Changes of embedder, chunker or dictionary, made beside the generation that serves. */
export class Generations {
  readonly #workspace: Workspace

  constructor(workspace: Workspace) {
    this.#workspace = workspace
  }

  /** Every retained generation, the serving one first. */
  async list(options: TenantOptions = {}): Promise<GenerationSummary[]> {
    const { summariseGeneration } = await import('../generations/summary.js')
    const tenant = tenantOf(options)
    const { catalog, config } = this.#workspace
    return catalog.read(async (db) => {
      const summaries: GenerationSummary[] = []
      for (const row of await readGenerations(db, tenant)) {
        summaries.push(await summariseGeneration(db, config, row))
      }
      return summaries
    })
  }

  /** Fills the generation that the configuration asks for. If it is cut short, call it again. */
  async build(options: TenantOptions = {}): Promise<BuildReport> {
    const { buildGeneration } = await import('../generations/build.js')
    return buildGeneration(this.#workspace, tenantOf(options), options.signal)
  }

  /** Scores a generation against the serving one, on questions or a file or BEIR folder of them. */
  async compare(
    questions: string | readonly Question[],
    options: CompareOptions & TenantOptions = {},
  ): Promise<Comparison> {
    const { loadQuestions } = await import('../evaluation/questions.js')
    const { compareGenerations } = await import('../generations/compare.js')
    const set =
      typeof questions === 'string' ? await loadQuestions(questions) : { questions, problems: [] }
    for (const { message } of set.problems) this.#workspace.context.onNotice?.(message)
    return compareGenerations(this.#workspace, tenantOf(options), set.questions, options)
  }

  /** Makes a generation serve, in one transaction. */
  async switch(options: SwitchOptions = {}): Promise<SwitchReport> {
    const { named, upcoming } = await import('../generations/choose.js')
    const { switchGeneration } = await import('../generations/switch.js')
    const { generation, force = false, signal } = options
    const choose = (retained: Retained) =>
      generation === undefined
        ? (upcoming(retained, this.#workspace.config) ?? retained.serving)
        : named(retained, generation)
    const rules = { allowIncomplete: force, allowWorse: force, signal }
    return switchGeneration(this.#workspace, tenantOf(options), choose, rules)
  }

  /** Switches back to the generation that served before, however it compared. */
  async rollback(options: Omit<SwitchOptions, 'generation'> = {}): Promise<SwitchReport> {
    const { previous } = await import('../generations/choose.js')
    const { switchGeneration } = await import('../generations/switch.js')
    const { force = false, signal } = options
    const rules = { allowIncomplete: force, allowWorse: true, signal }
    return switchGeneration(this.#workspace, tenantOf(options), previous, rules)
  }

  /** Removes a generation that does not serve, with its index and all that only it uses. */
  async retire(generation: string, options: TenantOptions = {}): Promise<RetireReport> {
    const { retireGeneration } = await import('../generations/retire.js')
    return retireGeneration(this.#workspace, tenantOf(options), generation, options.signal)
  }
}

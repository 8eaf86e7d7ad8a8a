import type { Feedback } from '../answers/log/feedback.js'
import type { AnswerStatistics } from '../answers/log/statistics.js'
import type { UnansweredQuestion } from '../answers/log/unanswered.js'
import { checkCount } from '../search/query.js'
import { openScope } from '../search/scope.js'
import type { Workspace } from '../workspace/workspace.js'
import type { EvaluateOptions } from './evaluate.js'
import type { AnswerEvaluation } from './evaluate-answers.js'
import { type TenantOptions, tenantOf } from './tenant.js'

export type { AnswerEvaluation, AnswerStatistics, Feedback, UnansweredQuestion }

const DAYS_MAX = 36_500
const QUESTIONS_MAX = 10_000

export interface LogOptions extends TenantOptions {
  /** How far to look back; 30 by default. */
  readonly days?: number | undefined
}

export interface UnansweredOptions extends LogOptions {
  /** 100 by default, and 10,000 at most. */
  readonly limit?: number | undefined
}

/** How answering goes: feedback, reports and scores. Nothing here tells who asked. */
export class Answers {
  readonly #workspace: Workspace

  constructor(workspace: Workspace) {
    this.#workspace = workspace
  }

  /** Rates an answer by its `id`. A later rating replaces an earlier one. */
  async feedback(id: string, feedback: Feedback, options: TenantOptions = {}): Promise<void> {
    const { giveFeedback } = await import('../answers/log/feedback.js')
    return giveFeedback(this.#workspace, tenantOf(options), id, feedback)
  }

  /** Unanswered and disliked questions, most frequent first. */
  async unanswered(options: UnansweredOptions = {}): Promise<UnansweredQuestion[]> {
    const { readUnanswered } = await import('../answers/log/unanswered.js')
    const tenant = tenantOf(options)
    const limit = checkCount('The limit', options.limit ?? 100, QUESTIONS_MAX)
    const since = await this.#since(options)
    return this.#workspace.catalog.read((db) => readUnanswered(db, tenant, since, limit))
  }

  /** The same questions as JSON Lines that `evaluate` reads, once `relevant` is filled in. */
  async exportUnanswered(options: UnansweredOptions = {}): Promise<string> {
    const { asEvaluationSet } = await import('../answers/log/unanswered.js')
    return asEvaluationSet(await this.unanswered(options))
  }

  /** Answers and latency by day and path, and the gate's similarities with its thresholds. */
  async statistics(options: LogOptions = {}): Promise<AnswerStatistics> {
    const { readStatistics } = await import('../answers/log/statistics.js')
    const since = await this.#since(options)
    const reader = { tenant: tenantOf(options), operator: true } as const
    const scope = await openScope(this.#workspace, { reader })
    return this.#workspace.catalog.read((db) => readStatistics(db, scope, since))
  }

  /** Scores answers by path on a question set. It leaves nothing in the cache or the log. */
  async evaluate(path: string, options: Omit<EvaluateOptions, 'mode'>): Promise<AnswerEvaluation> {
    const { evaluateAnswers } = await import('./evaluate-answers.js')
    return evaluateAnswers(this.#workspace, path, options)
  }

  async #since({ days = 30 }: LogOptions): Promise<number> {
    const { DAY_MS, oldestKept } = await import('../answers/log/retention.js')
    const { flushLog } = await import('../answers/log/writer.js')
    const workspace = this.#workspace
    const from = workspace.now() - checkCount('The number of days', days, DAYS_MAX) * DAY_MS
    await flushLog(workspace)
    return Math.max(Math.round(from), oldestKept(workspace))
  }
}

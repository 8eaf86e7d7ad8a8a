import { unique } from '../support/collections.js'
import type { Progress } from '../support/context.js'
import {
  type Estimate,
  estimate,
  ndcg,
  percentile,
  recall,
  reciprocalRank,
  relevantGrades,
} from './metrics.js'
import type { LabelledQuestion } from './questions.js'

export { pairedDifference } from './metrics.js'

type ByDepth<T> = Readonly<Record<1 | 3 | 5 | 10, T>>

interface QuestionScore {
  readonly id: string
  readonly ndcg10: number
  readonly recall: ByDepth<number>
  readonly reciprocalRank: number
  readonly latencyMs: number
  /** The best ten documents found. */
  readonly documents: readonly string[]
}

export interface RetrievalReport {
  /** How many were scored. */
  readonly questions: number
  /** How many were skipped because no document is relevant to them. */
  readonly unanswerable: number
  readonly ndcg10: Estimate
  readonly recall: ByDepth<Estimate>
  /** Within the best ten, so that it does not depend on how many a search returns. */
  readonly mrr: Estimate
  readonly latencyMs: { readonly p50: number; readonly p95: number }
  readonly perQuestion: readonly QuestionScore[]
}

interface Options {
  readonly onProgress?: ((progress: Progress) => void) | undefined
  readonly signal?: AbortSignal | undefined
}

/** `search` returns document ids, best first; only a document's first place counts. */
export async function evaluateRetrieval(
  questions: readonly LabelledQuestion[],
  search: (text: string) => Promise<readonly string[]>,
  { onProgress, signal }: Options = {},
): Promise<RetrievalReport> {
  const answerable = questions.filter(({ relevant }) => relevantGrades(relevant).length > 0)
  const scores: QuestionScore[] = []
  for (const { id, text, relevant } of answerable) {
    signal?.throwIfAborted()
    const started = performance.now()
    const found = await search(text)
    const latencyMs = performance.now() - started
    const documents = unique(found).slice(0, 10)
    scores.push({
      id,
      ndcg10: ndcg(documents, relevant, 10),
      recall: byDepth((depth) => recall(documents, relevant, depth)),
      reciprocalRank: reciprocalRank(documents, relevant),
      latencyMs,
      documents,
    })
    onProgress?.({
      task: 'Searching',
      done: scores.length,
      total: answerable.length,
      unit: 'questions',
    })
  }

  const latencies = scores.map(({ latencyMs }) => latencyMs)
  return {
    questions: scores.length,
    unanswerable: questions.length - scores.length,
    ndcg10: estimate(scores.map((score) => score.ndcg10)),
    recall: byDepth((depth) => estimate(scores.map((score) => score.recall[depth]))),
    mrr: estimate(scores.map((score) => score.reciprocalRank)),
    latencyMs: { p50: percentile(latencies, 0.5), p95: percentile(latencies, 0.95) },
    perQuestion: scores,
  }
}

function byDepth<T>(measure: (depth: keyof ByDepth<T>) => T): ByDepth<T> {
  return { 1: measure(1), 3: measure(3), 5: measure(5), 10: measure(10) }
}

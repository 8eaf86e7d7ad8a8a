import { normaliseQuestion } from '../analysis/normalise.js'
import type { Answer, AnswerPath } from '../answers/types.js'
import { groupBy } from '../support/collections.js'
import { percentile, relevantGrades } from './metrics.js'
import type { Question } from './questions.js'

export interface AnswerScore {
  readonly id: string
  readonly path: AnswerPath
  readonly similarity: number | null
  readonly answerable: boolean
  readonly answered: boolean
  /** Whether it cites a relevant document. */
  readonly citesRelevant: boolean
  /** Whether it has the words of the question's `answer`; null where none is given. */
  readonly hasAnswer: boolean | null
  readonly latencyMs: number
}

export interface AnswerCounts {
  readonly questions: number
  readonly answered: number
  /** Answers that cite a relevant document. */
  readonly correctCitations: number
  /** Verified answers that cite no relevant document, or lack the words of `answer`. */
  readonly falseInstants: number
  /** No answer, although a document is relevant. */
  readonly wronglyAbstained: number
  /** Questions to which no document is relevant, and how many of those got no answer. */
  readonly unanswerable: number
  readonly rightlyAbstained: number
  readonly latencyMs: { readonly p50: number; readonly p95: number }
}

export interface AnswerReport extends AnswerCounts {
  readonly byPath: Partial<Record<AnswerPath, AnswerCounts>>
  readonly perQuestion: readonly AnswerScore[]
}

export function scoreAnswer(
  { id, relevant, answer: expected }: Question,
  { path, similarity, answered, answer, citations }: Omit<Answer, 'id'>,
  latencyMs: number,
): AnswerScore {
  const unspaced = (text: string) => normaliseQuestion(text).replaceAll(' ', '')
  return {
    ...{ id, path, similarity, answered, latencyMs },
    answerable: relevantGrades(relevant).length > 0,
    citesRelevant: citations.some(({ document }) => (relevant[document] ?? 0) > 0),
    hasAnswer: expected ? answered && hasWords(unspaced(answer), unspaced(expected)) : null,
  }
}

/** `5일` is not in `15일`. */
function hasWords(text: string, words: string): boolean {
  const escaped = words.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
  const [before, after] = [
    /^\d/.test(words) ? '(?<!\\d[.,]?)' : '',
    /\d$/.test(words) ? '(?!\\d)' : '',
  ]
  return new RegExp(before + escaped + after).test(text)
}

export function reportAnswers(scores: readonly AnswerScore[]): AnswerReport {
  const byPath = Array.from(
    groupBy(scores, ({ path }) => path),
    ([path, own]) => [path, countsOf(own)],
  )
  return { ...countsOf(scores), byPath: Object.fromEntries(byPath), perQuestion: scores }
}

function countsOf(scores: readonly AnswerScore[]): AnswerCounts {
  const count = (holds: (score: AnswerScore) => boolean) => scores.filter(holds).length
  const latencies = scores.map(({ latencyMs }) => latencyMs)
  return {
    questions: scores.length,
    answered: count(({ answered }) => answered),
    correctCitations: count(({ citesRelevant }) => citesRelevant),
    falseInstants: count(
      ({ path, citesRelevant, hasAnswer }) =>
        path === 'gate_instant' && (!citesRelevant || hasAnswer === false),
    ),
    wronglyAbstained: count(({ answerable, answered }) => answerable && !answered),
    unanswerable: count(({ answerable }) => !answerable),
    rightlyAbstained: count(({ answerable, answered }) => !answerable && !answered),
    latencyMs: { p50: percentile(latencies, 0.5), p95: percentile(latencies, 0.95) },
  }
}

import { withoutCitations } from '../analysis/citation-marks.js'
import type { Answer, AnswerPath } from '../answers/types.js'
import { groupBy } from '../support/collections.js'
import { percentile, relevantGrades, type Share, shareOf } from './metrics.js'
import type { LabelledQuestion } from './questions.js'
import { factsOf, hasFacts, isRelevant, type Verdict, verdictOf } from './verdict.js'

export interface AnswerScore {
  readonly id: string
  readonly kind: string | null
  readonly verdict: Verdict
  readonly path: AnswerPath
  readonly similarity: number | null
  readonly answerable: boolean
  readonly answered: boolean
  /** Whether it cites a relevant document. */
  readonly citesRelevant: boolean
  /** Whether it has the question's `must` and `answer`; null where neither is given. */
  readonly hasAnswer: boolean | null
  /** Whether a suggestion is from a relevant document, and has those facts. */
  readonly isSuggested: boolean
  readonly confidence: number | null
  /** Whether a chat model's reply failed or was refused, so that it was not shown. */
  readonly isReplyDropped: boolean
  /** The text that was shown. */
  readonly answer: string
  readonly latencyMs: number
}

export interface AnswerCounts {
  readonly questions: number
  /** Right answers, of the answerable questions. */
  readonly right: Share
  /** Wrong answers, of the answers given. */
  readonly wrong: Share
  /** No answer, of the unanswerable questions. */
  readonly silent: Share
  /** A right answer, or the passage among the suggestions, of the answerable questions. */
  readonly helped: Share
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
  /** For the questions that have a `kind`. */
  readonly byKind: Record<string, AnswerCounts>
  readonly perQuestion: readonly AnswerScore[]
}

export function scoreAnswer(
  question: LabelledQuestion,
  shown: Omit<Answer, 'id'>,
  latencyMs: number,
): AnswerScore {
  const { path, similarity, answered, answer, citations, suggestions, evidence } = shown
  return {
    ...{ id: question.id, kind: question.kind ?? null, path, similarity, answered, latencyMs },
    verdict: verdictOf(question, shown),
    answerable: relevantGrades(question.relevant).length > 0,
    citesRelevant: citations.some(({ document }) => isRelevant(question, document)),
    hasAnswer:
      factsOf(question).length > 0
        ? answered && hasFacts(question, withoutCitations(answer))
        : null,
    isSuggested: suggestions.some(
      ({ document, text }) => isRelevant(question, document) && hasFacts(question, text),
    ),
    confidence: evidence?.signal === 'confidence' ? evidence.score : null,
    isReplyDropped: shown.degraded.some(({ part }) => part === 'generator'),
    answer,
  }
}

export function reportAnswers(scores: readonly AnswerScore[]): AnswerReport {
  const countsBy = (keyOf: (score: AnswerScore) => string | null) =>
    Object.fromEntries(
      [...groupBy(scores, keyOf)].flatMap(([key, own]) =>
        key === null ? [] : [[key, countsOf(own)]],
      ),
    )
  const [byPath, byKind] = [countsBy(({ path }) => path), countsBy(({ kind }) => kind)]
  return { ...countsOf(scores), byPath, byKind, perQuestion: scores }
}

function countsOf(scores: readonly AnswerScore[]): AnswerCounts {
  const count = (holds: (score: AnswerScore) => boolean) => scores.filter(holds).length
  const latencies = scores.map(({ latencyMs }) => latencyMs)
  const given = (wanted: Verdict) => count(({ verdict }) => verdict === wanted)
  const [answerable, answered] = [count((one) => one.answerable), count((one) => one.answered)]
  return {
    questions: scores.length,
    right: shareOf(given('right'), answerable),
    wrong: shareOf(given('wrong'), answered),
    silent: shareOf(given('rightly_refused'), scores.length - answerable),
    helped: shareOf(given('right') + count(({ isSuggested }) => isSuggested), answerable),
    answered,
    correctCitations: count(({ citesRelevant }) => citesRelevant),
    falseInstants: count(
      ({ path, citesRelevant, hasAnswer }) =>
        path === 'gate_instant' && (!citesRelevant || hasAnswer === false),
    ),
    wronglyAbstained: given('refused'),
    unanswerable: scores.length - answerable,
    rightlyAbstained: given('rightly_refused'),
    latencyMs: { p50: percentile(latencies, 0.5), p95: percentile(latencies, 0.95) },
  }
}

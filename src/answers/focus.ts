import { type Asked, askedBy } from '../analysis/meaning/asked.js'
import { Subject } from '../analysis/meaning/subject.js'
import { wordingOf } from '../analysis/meaning/wording.js'
import { type Quantity, quantitiesIn } from '../analysis/quantities.js'
import type { Analyser } from '../analysis/types.js'
import type { Question } from './question.js'

/** A word of an earlier question counts for this much of one of the follow-up's own. */
const EARLIER_WEIGHT = 0.55

/** What the reader looks for. */
export interface Focus {
  readonly question: Question
  readonly asked: Asked
  readonly subject: Subject
  /** For each word of the subject. */
  readonly weights: readonly number[]
  /** The same, but 0 for the words of earlier questions. */
  readonly ownWeights: readonly number[]
  readonly amounts: readonly Quantity[]
}

export function focusOf(question: Question, analyser: Analyser): Focus {
  const { own, earlier, query } = question
  const subject = new Subject(query, analyser)
  const ownKeys = new Set(wordingOf(own).words.map(({ key }) => key))
  const ownWeights = subject.words.map(({ key, weight }) => (ownKeys.has(key) ? weight : 0))
  const weights = subject.words.map(({ weight }, at) => ownWeights[at] || EARLIER_WEIGHT * weight)
  // "그럼 부산은요?" asks for the same type of thing as the question before it.
  const stated = [own, ...earlier.toReversed()].map(askedBy)
  return {
    question,
    asked: stated.find(({ type }) => type !== 'other') ?? { type: 'other' },
    subject,
    weights,
    ownWeights: ownWeights.some(Boolean) ? ownWeights : weights,
    amounts: quantitiesIn(query).toReversed(),
  }
}

import { withoutCitations } from '../analysis/citation-marks.js'
import { normaliseQuestion } from '../analysis/normalise.js'
import { relevantGrades } from './metrics.js'
import type { LabelledQuestion } from './questions.js'

const CHARACTERS_MAX = 700

export type Verdict = 'right' | 'wrong' | 'refused' | 'rightly_refused'

interface Shown {
  readonly answered: boolean
  readonly answer: string
  readonly citations: readonly { readonly document: string }[]
}

/** An answer is right if it has every fact, cites a relevant document first, and is short. */
export function verdictOf(
  question: LabelledQuestion,
  { answered, answer, citations }: Shown,
): Verdict {
  if (!answered) return relevantGrades(question.relevant).length > 0 ? 'refused' : 'rightly_refused'
  const text = withoutCitations(answer).trim()
  const isRight =
    isRelevant(question, citations[0]?.document) &&
    hasFacts(question, text) &&
    text.length <= CHARACTERS_MAX
  return isRight ? 'right' : 'wrong'
}

export function isRelevant({ relevant }: LabelledQuestion, document: string | undefined): boolean {
  return (
    document !== undefined && Object.hasOwn(relevant, document) && (relevant[document] ?? 0) > 0
  )
}

export function factsOf({ must, answer }: LabelledQuestion): readonly (readonly string[])[] {
  return [...(must ?? []), ...(answer ? [[answer]] : [])]
}

export function hasFacts(question: LabelledQuestion, text: string): boolean {
  return factsOf(question).every((spellings) => spellings.some((words) => hasWords(text, words)))
}

/** White space is ignored, but `5일` is not in `15일`. */
export function hasWords(text: string, words: string): boolean {
  const letters = [...normaliseQuestion(words).replaceAll(' ', '')]
  const escaped = letters.map((letter) => letter.replace(/[\\^$.*+?()[\]{}|]/, '\\$&')).join(' ?')
  const before = /\d/.test(letters[0] ?? '') ? '(?<!\\d[.,]?)' : ''
  const after = /\d/.test(letters.at(-1) ?? '') ? '(?![.,]?\\d)' : ''
  return new RegExp(before + escaped + after).test(normaliseQuestion(text))
}

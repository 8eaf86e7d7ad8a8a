import { createAnalyser, EMPTY_DICTIONARY } from '../analyser.js'
import type { Analyser } from '../types.js'
import { type Asked, askedBy } from './asked.js'
import { PRESENT, Subject } from './subject.js'
import { asksForValue, fitOf, valuesIn } from './values.js'
import { wordingOf } from './wording.js'

export const COVERAGE_MIN = 0.42
const FIT_MIN = 0.5
/** Only a noun of this weight is reported as missing. */
const TELLING = 0.5

export interface Evidence {
  /** What would be given as the answer. It must have a value of the type that was asked for. */
  readonly text: string
  /** What else says what it is about: its headings, its lead-in, or the question that it answers. */
  readonly context?: string | undefined
}

export interface AnswerCheck {
  /** Both of the next two. */
  readonly passes: boolean
  readonly hasType: boolean
  readonly hasSubject: boolean
  readonly asked: Asked
  /** From 0 to 1: the weighted share of the question's words that it has, in any wording. */
  readonly coverage: number
  /** The question's telling nouns that it lacks. A strict caller wants none. */
  readonly missing: readonly string[]
  /** Whether it is about a neighbour of the subject: another leave, relative or place. */
  readonly isRival: boolean
}

let builtIn: Analyser | undefined

/**
 * Whether evidence is of the type that a question asks for, and about its subject: 배우자 출산휴가 is
 * not 출산휴가, and 수습 기간 is not 육아휴직 기간. It calls no model, and works across Korean and
 * English. Passing does not make an answer right; failing nearly always makes it wrong.
 * Pass a generation's analyser, so that the company's own synonyms count.
 */
export function checkAnswer(
  question: string,
  evidence: Evidence,
  analyser?: Analyser,
): AnswerCheck {
  builtIn ??= createAnalyser(EMPTY_DICTIONARY)
  const subject = new Subject(question, analyser ?? builtIn)
  const stated = wordingOf(`${evidence.context ?? ''} / ${evidence.text}`)
  const { alike } = subject.matchesIn(stated)
  const coverage = subject.words.length > 0 ? subject.coverage(alike) : 1
  const missing = subject.words
    .filter(({ isNoun, weight }, at) => isNoun && weight >= TELLING && (alike[at] ?? 0) < PRESENT)
    .map(({ text }) => text)
  const isRival = subject.rivalledIn(stated).length > 0 || subject.isNarrowedIn(stated)

  const asked = askedBy(question)
  const hasType =
    !asksForValue(asked) || valuesIn(evidence.text).some((value) => fitOf(asked, value) >= FIT_MIN)
  const hasSubject = !isRival && coverage >= COVERAGE_MIN
  return { passes: hasType && hasSubject, hasType, hasSubject, asked, coverage, missing, isRival }
}

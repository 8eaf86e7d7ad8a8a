// The guard's second way to accept a pair. People who ask the same open question (what, when, which
// of two) restate it freely: they turn a verb into a modifier, repeat a noun, add "예정된" or "혹시",
// and move phrases about. None of that changes what is asked, so here the two questions need only
// have the same content words, each with the same negation, direction and tense. A yes-or-no
// question can turn on any of its grammar, and is never accepted this way.
import { type Link, linkTerms, reordering } from '../links.js'
import type { ParsedQuestion, Term, WordReading } from '../terms.js'
import { isLight, valueNamedBy } from './light-words.js'

/** With so many words, a bare topic leaves little doubt about what is wanted of it. */
const SPECIFIC_TERMS_MIN = 3
const DAY_TO_COME = /^(?:내일|모레|내년|다음[주달])/
const CHOSEN = ['what', 'when', 'where', 'who']

/** The unit that a noun is counted in, so that "기온은?" asks "몇 도". */
const UNITS: readonly (readonly [noun: RegExp, unit: RegExp])[] = [
  [/(?:온도|기온|체온|수온|각도)$/, /^도/],
  [/(?:[율률]|습도)$/, /^(?:퍼센트|프로|퍼)/],
  [/(?:기간|일수)$/, /^(?:일|주|개월|달|년)/],
  [/(?:금액|[비료금값]|가격)$/, /^원/],
  [/(?:수|인원)$/, /^[개명건통회대장권]/],
  [/(?:시간|시각)$/, /^[시분]/],
  [/(?:[량폭]|속도|풍속|거리|높이|길이|크기|무게|농도)$/, /./],
]

interface Asking {
  /** `what`, `when` and so on. None for a bare topic. */
  readonly asks: readonly string[]
  /** Of 몇. */
  readonly unit: Term | undefined
  readonly stated: readonly Term[]
  readonly question: ParsedQuestion
}

export function isRestatement(left: ParsedQuestion, right: ParsedQuestion): boolean {
  const [own, other] = [askingOf(withoutRecall(left)), askingOf(withoutRecall(right))]
  if (left.isChoice !== right.isChoice || !isOpen(own) || !isOpen(other)) return false
  const { isChoice } = left
  if (!(isChoice ? choosesAlike(own, other) : asksAlike(own, other) || asksAlike(other, own)))
    return false

  const { links, unlinked, contrast } = linkTerms(own.stated, other.stated, {
    asksValue: true,
    isChoice,
  })
  if (contrast || links.length === 0 || !keepsTense(own, other, links)) return false
  if (own.asks[0] === 'how' && asksWhatHappens(unlinked[0]) !== asksWhatHappens(unlinked[1]))
    return false
  const valuesOf = (terms: readonly Term[], { question }: Asking, opposite: Asking) =>
    terms
      .filter((term) => !isLight(term, question))
      .map((term) => valueNamedBy(term, isChoice ? CHOSEN : askedValues(opposite)))
  // 날짜가 언제 is 언제, but not 시간이 언제.
  const values = new Set([
    ...valuesOf(unlinked[0], own, other),
    ...valuesOf(unlinked[1], other, own),
  ])
  return !values.has(undefined) && values.size <= 1 && !reordering(links, isChoice)
}

/** 어떻게 되나요 asks what will happen, and 어떻게 하나요 what to do. */
export function asksWhatHappens(terms: readonly Term[]): boolean {
  return terms.some(({ text }) => /^[되돼됩될]/.test(text))
}

/** Whether the question words have the same part and the same bound in both. */
export function askInSameRole(left: ParsedQuestion, right: ParsedQuestion): boolean {
  const [mine = [], theirs = []] = [left, right].map((question) => askingTerms(askingOf(question)))
  const starts = (terms: readonly Term[]) => boundOf(terms).replace('until', '')
  return haveSamePart(mine, theirs) && starts(mine) === starts(theirs)
}

/** Of a choice, "which" and "when" say nothing new. "Why" and "whom" do. */
function choosesAlike(own: Asking, other: Asking): boolean {
  const [mine, theirs] = [own, other].map(({ asks }) =>
    asks.filter((one) => !CHOSEN.includes(one)).join(),
  )
  const [who = [], whom = []] = [own, other].map((one) =>
    askingTerms(one).filter(({ asks }) => asks === 'who'),
  )
  return (
    mine === theirs &&
    haveSamePart(who, whom) &&
    boundOf(askingTerms(own)) === boundOf(askingTerms(other))
  )
}

/** Of a day to come, the past tense only recalls a plan: 다음주 회식이 언제였지? */
function withoutRecall(question: ParsedQuestion): ParsedQuestion {
  if (!question.terms.some(({ text }) => DAY_TO_COME.test(text))) return question
  const inPresent = ({ past, ...reading }: WordReading) =>
    past && reading.link !== 'main' ? { ...reading, past } : reading
  const terms = question.terms.map((term) => ({ ...term, readings: term.readings.map(inPresent) }))
  return { ...question, terms }
}

function askingOf(question: ParsedQuestion): Asking {
  const { terms } = question
  const at = terms.findIndex(({ text }) => text === '몇')
  const unit = at < 0 ? undefined : terms[at + 1]
  const asks = [...terms.flatMap(({ asks }) => asks ?? []), ...(unit ? ['amount'] : [])]
  const stated = terms.filter((term) => !term.asks && term !== unit && term !== terms[at])
  return { asks: [...new Set(asks)], unit, stated, question }
}

function isOpen({ asks, question }: Asking): boolean {
  return question.isChoice || asks.length > 0 || question.implies.length > 0
}

function askedValues({ asks, unit, question }: Asking): readonly string[] {
  if (unit && /^시(?!간)/.test(unit.text)) return ['when']
  return asks.length > 0 ? asks : question.implies
}

function askingTerms({ question, unit }: Asking): Term[] {
  return question.terms.filter((term) => term.asks || term === unit)
}

/** Whether `other` asks for the same as `own`, in the same or in vaguer words. */
function asksAlike(own: Asking, other: Asking): boolean {
  const [asked, more] = own.asks
  const [mine, theirs] = [askingTerms(own), askingTerms(other)]
  if (more || other.asks.length > 1 || boundOf(mine) !== boundOf(theirs)) return false
  const hasNoun = (noun: RegExp) =>
    other.stated.some(({ readings }) => readings.some(({ stem }) => noun.test(stem)))
  const { unit } = own
  const isImplied = unit && UNITS.some(([noun, units]) => units.test(unit.text) && hasNoun(noun))

  if (other.asks.length === 0) {
    if (!asked || unit) return !asked || Boolean(isImplied)
    const isPredicate = own.question.terms.at(-1)?.asks && /^(?:what|where|who|amount)$/.test(asked)
    return (
      other.question.implies.includes(asked) ||
      Boolean(isPredicate && other.stated.length >= SPECIFIC_TERMS_MIN)
    )
  }
  if (!unit) return !other.unit && asked === other.asks[0] && haveSamePart(mine, theirs)
  if (other.unit)
    return !linkTerms([unit], [other.unit], { asksValue: true, isChoice: false }).unlinked[0][0]
  if (other.asks[0] === 'when') return /^시(?!간)/.test(unit.text) && Boolean(isImplied)
  return other.asks[0] === 'amount' && (Boolean(isImplied) || /^[개명건통대장권]/.test(unit.text))
}

/** 언제부터 is not 언제까지, nor 언제. */
function boundOf(asking: readonly Term[]): string {
  const readings = asking.flatMap(({ readings }) => readings)
  const bounds = readings.flatMap(({ role = '', limit, negated }) => [
    ...(/^(?:from|until|than)$/.test(role) ? [role] : []),
    ...(limit ? [limit] : []),
    ...(negated ? ['not'] : []),
  ])
  return [...new Set(bounds)].sort().join()
}

/** 누가 is not 누구에게, nor 어디에서 어디로. As a predicate, the word has no part to compare. */
function haveSamePart(mine: readonly Term[], theirs: readonly Term[]): boolean {
  const [own, other] = [mine, theirs].map((terms) => terms[0]?.readings[0])
  if (!own || !other || own.role === other.role) return true
  if (own.link || other.link) return own.stem !== 'who' || (own.role ?? other.role) === 'subject'
  return !/^(?:who|where)$/.test(own.stem) && own.role !== 'towards' && other.role !== 'towards'
}

/** 얼마였나요 is not 얼마인가요, unless a word such as 작년 has said when already. */
function keepsTense(own: Asking, other: Asking, links: readonly Link[]): boolean {
  const isPast = ({ question }: Asking) =>
    question.terms.some(({ readings }) => readings.some(({ past }) => past))
  const saysWhen = links.some(({ isDated, sides }) => isDated || sides.some(({ past }) => past))
  return isPast(own) === isPast(other) || saysWhen
}

// Whether a number follows from others by the arithmetic that a question calls for. Among a
// passage's many numbers some pair gives nearly any result, so a match alone proves nothing: the
// units must fit, and the question must ask for that operation on those numbers.
import { type Quantity, quantitiesIn, withDigits } from './quantities.js'

/** A number of the evidence that bears on the question. */
export interface Operand {
  readonly quantity: Quantity
  /** What is said with it, nearest first: its clause or cell, then its sentence or table. */
  readonly surroundings: readonly string[]
  /** The question's words that name it. */
  readonly names: readonly string[]
}

export interface Calculation {
  /** Such as `120,000원 × 3박`. */
  readonly formula: string
  readonly operands: readonly Operand[]
}

interface Term extends Calculation {
  readonly value: number
  readonly unit: string | undefined
}

const OPERANDS_MAX = 12
const SUMMANDS_MAX = 3

const ASKS_DIFFERENCE =
  /남[나아았은는게습죠]|잔여|차이|차액|초과|넘[나어는은]|부담|모자|부족|빼[면고]|[더덜] (?:많|적|길|짧|비싸|싸|높|낮|내|받|주|나오)|\b(?:left|remain\w*|differen\w+|more|longer|less|over|exceed\w*|pocket)\b/
const ASKS_SUM =
  /합[치쳐하해계산]|(?<![가-힣])총(?!무)|모두|전부|다 해서|더하|더해|붙여|붙이|이어서|\b(?:total|(?:al)?together|combined|plus|in all|sum)\b/
const ASKS_SHARE = /비율|비중|몇 ?(?:%|퍼|프로)|percent/
const IS_ADDED = /추가|가산|할증|더[하한해 ]|\b(?:additional|extra|plus|on top|premium)\b/
const IS_TAKEN_OFF = /감액|할인|공제|차감|\b(?:discount|off|reduc\w+|deduct\w+)\b/

/** How a question counts something, and how a rule says that an amount is for one of it. */
const COUNTERS = [
  ['night', '박|nights?', /(?<!\d)1 ?박|박당|\/ ?박|\b(?:per|a|each) night|nightly/],
  [
    'day',
    '일|(?:working |business )?days?',
    /(?<![\d월] ?)1 ?일|일당|일비|매일|\/ ?일|\b(?:per|a|each) day|daily|per diem/,
  ],
  ['week', '주|weeks?', /(?<!\d)1 ?주|매주|주당|\/ ?주|\b(?:per|a|each) week|weekly/],
  [
    'month',
    '개월|달(?!러)|months?',
    /(?<![\d가-힣])월(?![가-힣])|매[월달]|월액|(?<!\d)1 ?(?:개월|달)|\b(?:per|a|each) month|monthly/,
  ],
  [
    'year',
    '년|years?',
    /(?<![가-힣])연간?(?![가-힣])|매년|한 해|(?<!\d)1 ?년|\b(?:per|a|each) year|annual|yearly/,
  ],
  ['hour', '시간|hours?', /시간당|시급|(?<!\d)1 ?시간|\/ ?시간|\b(?:per|an|each) hour|hourly/],
  [
    'time',
    '회|번|건|끼|times',
    /(?<!\d)1 ?[회건식끼]|[회건식끼]당|\b(?:per|each) (?:time|meal|call|case)/,
  ],
  ['distance', 'km|킬로미터', /km ?당|킬로미터당|\/ ?km|per (?:km|kilomet)/],
  ['person', '명|people|persons?', /(?<!\d)1 ?[인명]|인당|per (?:person|head|child)/],
] as const

const CONVERSIONS = [
  ['week', 'day', 7],
  ['year', 'month', 12],
  ['hour', 'minute', 60],
] as const

/** How `claim` follows from the operands and the question's own numbers, if it does. */
export function calculationOf(
  claim: Quantity,
  cited: readonly Operand[],
  question: string,
): Calculation | undefined {
  const asked = withDigits(question)
  const given = quantitiesIn(question)
  const operands = cited.filter(({ quantity }) => quantity.unit).slice(0, OPERANDS_MAX)
  const products = operands.flatMap((operand) => productsOf(operand, asked))
  // Where the question says how many nights, the rate for one night is no part of a total.
  const terms = [
    ...products,
    ...operands.filter((one) => !products.some((term) => term.operands.includes(one))).map(termOf),
  ].filter(({ unit }) => unit === claim.unit)
  const own = given.filter(
    ({ unit, value }) =>
      unit === claim.unit && !operands.some(({ quantity }) => quantity.value === value),
  )
  const isDifference = ASKS_DIFFERENCE.test(asked)
  const candidates = [
    ...products,
    ...operands.flatMap(conversionsOf),
    ...percentagesOf(operands, given),
    ...(isDifference ? differencesOf(terms, own) : sumsOf(terms, own, ASKS_SUM.test(asked))),
    ...(ASKS_SHARE.test(asked) ? sharesOf(operands, given) : []),
  ]
  const margin = claim.unit === 'percent' ? 0.05 : 1e-6
  return candidates.find(
    ({ value, unit }) => unit === claim.unit && Math.abs(value - claim.value) <= margin,
  )
}

/** With thousands separators, which reading a number takes out. */
export function spell({ text }: Quantity): string {
  return text
    .replace(/(?<![\d.])\d{4,}/g, (digits) => Number(digits).toLocaleString('en'))
    .replace(/\b(?:krw|usd|eur)\b/, (currency) => currency.toUpperCase())
}

function termOf(operand: Operand): Term {
  const { quantity } = operand
  return { ...quantity, formula: spell(quantity), operands: [operand] }
}

/** A rate times the question's count of what it is a rate for. */
function productsOf(operand: Operand, asked: string): Term[] {
  const basesIn = (text: string) => COUNTERS.filter(([, , rate]) => rate.test(withDigits(text)))
  const bases = operand.surroundings.map(basesIn).find(({ length }) => length > 0) ?? []
  const times = (term: Term, count: { value: number; text: string }): Term => ({
    ...term,
    value: term.value * count.value,
    formula: `${term.formula} × ${count.text}`,
  })
  const rate = termOf(operand)
  const counts = bases.flatMap(([name]) => (name === 'person' ? [] : countsIn(asked, name)))
  const forOne = counts.filter(({ value }) => value !== 1).map((count) => times(rate, count))
  // An amount for each night or month is each person's, whether or not the rule says so.
  const people = bases.length > 0 ? countsIn(asked, 'person') : []
  const forAll = people.flatMap((count) =>
    (forOne.length > 0 ? forOne : [rate]).map((term) => times(term, count)),
  )
  return [...forOne, ...forAll]
}

function countsIn(asked: string, name: string): { value: number; text: string }[] {
  const [, counter] = COUNTERS.find(([other]) => other === name) ?? []
  // The 3일 of "5월 3일" is a date.
  const pattern = new RegExp(`(?<![\\d.]|\\d월 ?)(\\d{1,3}(?:\\.\\d)?)[ -]?(?:${counter})`, 'g')
  const counts = Array.from(asked.matchAll(pattern), ([text, value]) => ({
    text,
    value: Number(value),
  }))
  if (name !== 'month') return counts
  const years = /연간|한 해|\b(?:a|per) year/.test(asked) ? [{ value: 1 }] : countsIn(asked, 'year')
  return [...counts, ...years.map(({ value }) => ({ value: value * 12, text: `${value * 12}` }))]
}

function conversionsOf(operand: Operand): Term[] {
  const term = termOf(operand)
  return CONVERSIONS.flatMap(([large, small, factor]): Term | [] => {
    if (term.unit === large) {
      return {
        ...term,
        unit: small,
        value: term.value * factor,
        formula: `${term.formula} × ${factor}`,
      }
    }
    if (term.unit !== small) return []
    return {
      ...term,
      unit: large,
      value: term.value / factor,
      formula: `${term.formula} ÷ ${factor}`,
    }
  })
}

/** A cited percentage of the question's amount, or of one that the same sentence states. */
function percentagesOf(operands: readonly Operand[], given: readonly Quantity[]): Term[] {
  return operands.flatMap((share) => {
    if (share.quantity.unit !== 'percent') return []
    const said = share.surroundings.slice(0, 2).join(' ')
    const beside = operands.filter(({ surroundings }) => surroundings[1] === share.surroundings[1])
    const bases = [...given, ...beside.map(({ quantity }) => quantity)]
    const percent = spell(share.quantity)
    const fraction = share.quantity.value / 100
    const factors: [number, string][] = [[fraction, percent]]
    if (IS_ADDED.test(said)) factors.push([1 + fraction, `(100% + ${percent})`])
    if (IS_TAKEN_OFF.test(said)) factors.push([1 - fraction, `(100% − ${percent})`])
    return bases
      .filter(({ unit }) => unit !== undefined && unit !== 'percent')
      .flatMap((base) =>
        factors.map(([factor, written]) => ({
          value: base.value * factor,
          unit: base.unit,
          formula: `${spell(base)} × ${written}`,
          operands: [share],
        })),
      )
  })
}

/** The question's amount as a share of a cited one. */
function sharesOf(operands: readonly Operand[], given: readonly Quantity[]): Term[] {
  return operands.flatMap((whole) =>
    given
      .filter(({ unit, value }) => unit === whole.quantity.unit && value !== whole.quantity.value)
      .map((part) => ({
        value: (100 * part.value) / whole.quantity.value,
        unit: 'percent',
        formula: `${spell(part)} ÷ ${spell(whole.quantity)}`,
        operands: [whole],
      })),
  )
}

/** Whether the question names each by a word that does not name the other. */
function areNamedApart(left: Term, right: Term): boolean {
  const namesOf = ({ operands }: Term) => operands.flatMap(({ names }) => names)
  const hasOwn = (one: Term, other: Term) =>
    namesOf(one).some((name) => !namesOf(other).includes(name))
  return hasOwn(left, right) && hasOwn(right, left)
}

function joined(terms: readonly Term[], sign: '+' | '−'): Term {
  const [first, ...rest] = terms as [Term, ...Term[]]
  const others = rest.reduce((sum, { value }) => sum + value, 0)
  return {
    value: first.value + (sign === '+' ? others : -others),
    unit: first.unit,
    formula: terms.map(({ formula }) => formula).join(` ${sign} `),
    operands: terms.flatMap(({ operands }) => operands),
  }
}

function givenTerm(quantity: Quantity): Term {
  return { ...quantity, formula: spell(quantity), operands: [] }
}

/** A cited amount against all that the question gives, or else two that the question names. */
function differencesOf(terms: readonly Term[], own: readonly Quantity[]): Term[] {
  const given = own.map(givenTerm)
  if (given.length > 0) {
    const total = joined(given, '+')
    return terms.flatMap((term) => [joined([term, ...given], '−'), joined([total, term], '−')])
  }
  return terms.flatMap((left) =>
    terms.filter((right) => areNamedApart(left, right)).map((right) => joined([left, right], '−')),
  )
}

function sumsOf(terms: readonly Term[], own: readonly Quantity[], isAsked: boolean): Term[] {
  const isExtra = ({ operands }: Term) => IS_ADDED.test(operands[0]?.surroundings[0] ?? '')
  const goTogether = (left: Term, right: Term) =>
    isExtra(left) !== isExtra(right) || (isAsked && areNamedApart(left, right))
  let groups = terms.map((term) => [term])
  const all = isAsked && own.length > 0 ? groups.map((one) => [...one, ...own.map(givenTerm)]) : []
  for (let size = 2; size <= SUMMANDS_MAX; size++) {
    groups = groups.flatMap((group) =>
      terms
        .slice(terms.indexOf(group.at(-1) as Term) + 1)
        .filter((next) => group.every((term) => goTogether(term, next)))
        .map((next) => [...group, next]),
    )
    all.push(...groups)
  }
  return all.map((group) => joined(group, '+'))
}

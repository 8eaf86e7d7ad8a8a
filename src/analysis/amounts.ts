import { unique } from '../support/collections.js'
import { isMoney, type Quantity, quantitiesIn } from './quantities.js'
import { termsOfWord } from './words.js'

const KOREAN_SCALES = [
  ['조', 1e12],
  ['억', 1e8],
  ['만', 1e4],
  ['', 1],
] as const
const PLACES = ['천', '백', '십', '']
const HANGUL_DIGITS = '영일이삼사오육칠팔구'
const SHORT_SCALES = [
  ['천', 1e3],
  ['만', 1e4],
  ['백만', 1e6],
  ['억', 1e8],
  ['k', 1e3],
  [' thousand', 1e3],
  ['m', 1e6],
  [' million', 1e6],
  [' billion', 1e9],
] as const
const VALUE_MAX = 1e15
const QUERY_AMOUNTS_MAX = 8

/** Terms that many amounts have in common, such as 만원, 30 and million, with their weights. */
const COMMON_TERMS = [
  [/^_?[십백천만억조원]+$/, 0.05],
  [/^[\d.]{1,3}$/, 0.2],
  [/^[a-z]+$/, 0.5],
] as const
/** The other terms of a spelling share this weight. */
const SPELLING_WEIGHT = 1.5

const commonWeightOf = (term: string): number | undefined =>
  COMMON_TERMS.find(([pattern]) => pattern.test(term))?.[1]

/** `(단위: 천원)` or `한도(만 원)`: the bare numbers of a table are in this unit. */
const TABLE_UNIT = /(?:단위 ?[:：]? ?|\()(천|만|백만|억) ?원(?![가-힣])/

/** The sums of money in a text. Without a currency, 30만 and 300,000 count, but a year does not. */
export function amountsIn(text: string): Quantity[] {
  return quantitiesIn(text).filter((quantity) => {
    const { value, unit } = quantity
    if (unit !== undefined) return isMoney(quantity)
    return /^[\d.]+$/.test(quantity.text) ? value >= 10_000 && value % 100 === 0 : value >= 1000
  })
}

/** Whether a passage gives one of these amounts, in any spelling. */
export function statesAmount(passage: string, amounts: readonly Quantity[]): boolean {
  const tableUnit = TABLE_UNIT.exec(passage)?.[1]
  const scale = SHORT_SCALES.find(([name]) => name === tableUnit)?.[1] ?? 1
  return quantitiesIn(passage).some((stated) =>
    amounts.some(({ value, unit }) => {
      if (stated.unit === undefined) return stated.value === value || stated.value * scale === value
      return stated.value === value && isMoney(stated) && stated.unit === (unit ?? stated.unit)
    }),
  )
}

/**
 * The weighted terms that stored text has for a query's amounts, however either is written. They
 * replace the weights of the spelling that was typed, or 30만원 would prefer 300만원 to 300,000원.
 */
export function amountTerms(query: string): Map<string, number> {
  const weights = new Map<string, number>()
  for (const { value } of amountsIn(query).slice(0, QUERY_AMOUNTS_MAX)) {
    for (const spelling of spellingsOf(value)) {
      const terms = unique(`${spelling}원 ${spelling} 원`.split(' ').flatMap(termsOfWord))
      const telling = terms.filter((term) => commonWeightOf(term) === undefined).length
      for (const term of terms) {
        const weight = commonWeightOf(term) ?? SPELLING_WEIGHT / telling
        weights.set(term, Math.max(weight, weights.get(term) ?? 0))
      }
    }
  }
  return weights
}

/** How documents write a number: 300000, 30만, 삼십만, 300천, 300k and so on. */
function spellingsOf(value: number): string[] {
  if (!Number.isInteger(value) || value < 1 || value >= VALUE_MAX) return [`${value}`]
  const short = SHORT_SCALES.filter(
    ([name, scale]) => value >= (name === '억' ? scale / 10 : scale) && value % (scale / 100) === 0,
  )
  const inHangul = (digit: string): string => HANGUL_DIGITS.charAt(Number(digit))
  return [
    `${value}`,
    byMyriads(value, String),
    byMyriads(value, byPlaces),
    byMyriads(value, byPlaces).replace(/\d/g, inHangul),
    ...short.map(([name, scale]) => `${value / scale}${name}`),
  ]
}

/** 150000000 → 1억 5000만. */
function byMyriads(value: number, write: (group: number) => string): string {
  return KOREAN_SCALES.flatMap(([name, scale]) => {
    const group = Math.floor(value / scale) % 10_000
    return group > 0 ? write(group) + name : []
  }).join(' ')
}

/** 3500 → 3천5백. */
function byPlaces(group: number): string {
  return Array.from(`${group}`.padStart(4, '0'), (digit, at) =>
    digit === '0' ? '' : digit + PLACES[at],
  ).join('')
}

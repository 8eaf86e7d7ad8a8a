import { stemmer } from 'stemmer'
import { isEnding, stripEnding } from './korean.js'

const TERM_CHARACTERS_MAX = 64
const CACHED_WORDS_MAX = 100_000

/** Keeps the bigram 연차 apart from the word 연차. No word starts with it. */
export const BIGRAM_MARK = '_'

const UNSPACED = '가-힣\\u3041-\\u30fa\\u30fc\\u3400-\\u9fff'
const LETTERS = `(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}])`
const ARTICLE = '제(?<number>\\d{1,4})(?<unit>[편장절관조항호])(?<branch>의\\d{1,3})?'
const PIECE = new RegExp(
  `${ARTICLE}|(?<unspaced>(?:(?!제\\d)[${UNSPACED}]){1,64}|제)|` +
    `(?<code>${LETTERS}{1,64}(?:[-_./:@]${LETTERS}{1,64}){0,16}(?:\\+\\+|#)?)`,
  'gu',
)

const DATE = /^(\d{4})[-./](\d{1,2})[-./](\d{1,2})$/
/** Two to four runs of letters and digits. With more it is a hash, whose runs mean nothing. */
const MIXED = /^(?:[a-z]+\d+(?:[a-z]+\d*)?|\d+[a-z]+(?:\d+[a-z]*)?)$/

/** Lower case and ordinary width, with single spaces and no invisible characters. */
export function fold(text: string): string {
  return (
    text
      // NFKC would join ① and ㆍ to their neighbours, as a digit and a vowel.
      .replace(/[①-⑳ㆍ]/g, ' ')
      .normalize('NFKC')
      .toLowerCase()
      .replace(/[\p{Cf}\0]/gu, '')
      .replace(/[‐-―−]/g, '-')
      .replace(/\s{2,}|[^\S ]/g, ' ')
      .replace(/(?<=\d),(?=\d{3}(?!\d))/g, '')
      .replace(/제 (?=\d{1,4} ?[장절조항호])/g, '제')
      .replace(/(?<=제\d{1,4}) (?=[장절조항호](?![가-힣])|조의\d)/g, '')
  )
}

function addBigrams(text: string, terms: string[]): void {
  for (let at = 0; at + 1 < text.length; at++) terms.push(BIGRAM_MARK + text.slice(at, at + 2))
}

/** A code such as hr-204 or hr204 stays whole, and its parts are terms too. */
function addCode(code: string, terms: string[]): void {
  const [, year, month, day] = DATE.exec(code) ?? []
  if (year) {
    // As terms of their own, the day and month would match every small number.
    terms.push(`${year}-${Number(month)}-${Number(day)}`, year)
    return
  }
  const parts = code.split(/[-_./:@]/)
  const runs = parts.flatMap((part) => (MIXED.test(part) && part.match(/[a-z]+|\d+/g)) || [])
  for (const part of [...(parts.length > 1 ? [code] : []), ...parts, ...runs]) {
    const term = /^[a-z]+$/.test(part) ? stemmer(part) : part
    terms.push(term.slice(0, TERM_CHARACTERS_MAX).toWellFormed())
  }
}

function analyseWord(word: string): string[] {
  const terms: string[] = []
  let previous = ''
  let previousEnd = -1
  for (const piece of word.matchAll(PIECE)) {
    const { number, unit, branch = '', unspaced, code } = piece.groups ?? {}
    const attached = piece.index === previousEnd
    if (code) addCode(code, terms)
    else if (!unspaced) terms.push(`제${number}${unit}${branch}`)
    else {
      // A number and its counter, as in 15일, mean more together than apart.
      const isCounter = attached && /^[\d.]{1,12}$/.test(previous)
      if (isCounter) terms.push(previous + unspaced.charAt(0))
      if (!(attached && isEnding(unspaced))) {
        const stem = stripEnding(unspaced)
        if (!isCounter || stem.length > 1) terms.push(stem)
        addBigrams(unspaced, terms)
      }
    }
    previous = piece[0]
    previousEnd = piece.index + previous.length
  }
  return terms
}

const cache = new Map<string, readonly string[]>()

/** The terms of folded text that has no space. Words recur, so most are one lookup. */
export function termsOfWord(word: string): readonly string[] {
  const cached = cache.get(word)
  if (cached) return cached
  if (word.length > TERM_CHARACTERS_MAX) return analyseWord(word)
  if (cache.size >= CACHED_WORDS_MAX) cache.clear()
  // A slice would keep the whole text that it was cut from alive.
  const copy = Buffer.from(word).toString()
  const terms = analyseWord(copy)
  cache.set(copy, terms)
  return terms
}

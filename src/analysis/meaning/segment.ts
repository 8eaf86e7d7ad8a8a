import { stemmer } from 'stemmer'
import { type LexiconEntry, lexicon } from './lexicon.js'

const WORD_LENGTH_MAX = 8
const CACHED_RUNS_MAX = 50_000
/** A run of syllables is cut where the sum of these is least. */
const COSTS = { word: 1, lastEnding: 0.4, innerEnding: 0.9, unknown: 1.15, unknownSyllable: 0.62 }
const ONE_SYLLABLE_COSTS = { noun: 1.6, verb: 1.25, other: 1.25, english: 1 }
const TOKEN =
  /[a-z][a-z\d]{0,31}(?:-\d{1,8})?|\d{1,15}(?:[.:]\d{1,6})?[a-z]{0,3}(?![a-z])|[가-힣]{1,32}/g
/** What belongs to the number before it, with the particles that follow. */
const UNIT =
  /^(?:[십백천만억]+원?|개월|시간|퍼센트|프로|영업일|근무일|등급|호차|년차|교대|인실|(?![은는이가을를의에과와로부까])[가-힣])/

export interface Word {
  /** As it is written, without particles or endings. */
  readonly text: string
  /** Equal for two forms of one word. */
  readonly key: string | LexiconEntry
  readonly entry: LexiconEntry | undefined
  /** Offsets in the folded text. */
  readonly start: number
  readonly end: number
}

type Piece = Pick<Word, 'text' | 'entry' | 'start'>

/** The words of folded text. Korean compounds are taken apart, and spaces may be missing. */
export function segment(folded: string): Word[] {
  const words: Word[] = []
  const add = (text: string, key: Word['key'], entry: LexiconEntry | undefined, start: number) =>
    words.push({ text, key, entry, start, end: start + text.length })
  for (const { 0: token, index } of folded.matchAll(TOKEN)) {
    if (/^[a-z]+$/.test(token)) {
      if (token.length > 1) add(token, stemmer(token), englishEntry(token), index)
    } else if (!/^[가-힣]/.test(token)) add(token, token, undefined, index)
    else {
      const last = words.at(-1)
      const isAttached = last?.end === index
      const unit = isAttached && /^[\d.]+$/.test(last.text) ? (UNIT.exec(token)?.[0] ?? '') : ''
      if (last && unit) {
        words.pop()
        add(last.text + unit, last.text + unit, undefined, last.start)
      }
      const rest = token.slice(unit.length)
      if (isAttached && (rest.length < 2 || lexicon().endings.has(rest))) continue
      for (const { text, entry, start } of piecesOf(rest)) {
        add(text, entry ?? text, entry, index + unit.length + start)
      }
    }
  }
  return words
}

function englishEntry(word: string): LexiconEntry | undefined {
  const { entries } = lexicon()
  const bare = word.replace(/(?:ing|ed|es|s|ly)$/, '')
  return (
    entries.get(word) ?? entries.get(`${bare}e`) ?? entries.get(bare) ?? entries.get(`${word}s`)
  )
}

const cache = new Map<string, readonly Piece[]>()

function piecesOf(run: string): readonly Piece[] {
  const cached = cache.get(run)
  if (cached) return cached
  if (cache.size >= CACHED_RUNS_MAX) cache.clear()
  // A slice would keep the whole text that it was cut from alive.
  const copy = Buffer.from(run).toString()
  const pieces = cheapestCut(copy)
  cache.set(copy, pieces)
  return pieces
}

function cheapestCut(run: string): Piece[] {
  const { entries, endings } = lexicon()
  // For each position, the cheapest way to read the rest of the run.
  const best: { cost: number; pieces: Piece[] }[] = []
  best[run.length] = { cost: 0, pieces: [] }
  for (let start = run.length - 1; start >= 0; start--) {
    let cheapest = { cost: Infinity, pieces: [] as Piece[] }
    for (let end = Math.min(run.length, start + WORD_LENGTH_MAX); end > start; end--) {
      const text = run.slice(start, end)
      const rest = best[end] as (typeof best)[number]
      const consider = (cost: number, piece?: Piece): void => {
        if (cost + rest.cost >= cheapest.cost) return
        cheapest = { cost: cost + rest.cost, pieces: piece ? [piece, ...rest.pieces] : rest.pieces }
      }
      const entry = entries.get(text)
      if (start > 0 && endings.has(text))
        consider(end === run.length ? COSTS.lastEnding : COSTS.innerEnding)
      if (entry)
        consider(text.length > 1 ? COSTS.word : ONE_SYLLABLE_COSTS[entry.kind], {
          text,
          entry,
          start,
        })
      else consider(COSTS.unknown + COSTS.unknownSyllable * text.length, { text, entry, start })
    }
    best[start] = cheapest
  }
  return best[0]?.pieces ?? []
}

import { splitSentences } from '../analysis/sentences.js'
import type { QuestionWords } from './words.js'

/** An article or paragraph up to this length is quoted whole. */
const WHOLE_CHARACTERS_MAX = 300
const QUOTE_CHARACTERS_MAX = 2_000
const BEST_UNITS_MAX = 3
const NEAR_BEST = 0.75
const GAP = '…'

const PROVISO =
  /^(?:(?:[①-⑳※*]|\(\d{1,2}\)) ?)?(?:다만|단[, ]|그러나|이 경우|예외|(?:however|except|exceptions?|provided|unless|but|notwithstanding|this does not|that does not)\b)/i
const OVERRIDE = /불구하고|적용하지 (?:아니|않)|notwithstanding|(?:does|do|shall) not apply/i
/** Items by depth: 호, then 목, then whatever lies below. */
const ITEMS = [/^(?:\d{1,3}(?:의\d{1,2})?\.|[-*•·]) /, /^(?:[가-하]|[a-z])\. /, /^\w{1,2}\) /]
const ROW = /^\|| \| /

/** A line, or a sentence of a long one. */
interface Unit {
  readonly text: string
  readonly line: number
  /** 0 for running text, more for an item of a list or a row of a table. */
  readonly depth: number
}

/**
 * The sentences of `found` that answer, with what they need from `article` to stay true: the
 * provisos, the list that they introduce, and the sentence or header that introduces them.
 */
export function quoteFrom(article: string, found: string, words: QuestionWords): string {
  const units = unitsOf(article)
  const chosen = new Set<number>()
  let room = QUOTE_CHARACTERS_MAX
  const choose = (at: number, isNeeded = false): void => {
    const length = units[at]?.text.length ?? 0
    if (chosen.has(at) || (length > room && !isNeeded)) return
    chosen.add(at)
    room -= length
  }

  const best =
    article.length <= WHOLE_CHARACTERS_MAX ? [...units.keys()] : bestOf(units, found, words)
  for (const [rank, at] of best.entries()) {
    choose(at, rank === 0)
    if (!chosen.has(at)) continue
    for (const needed of contextOf(units, at)) choose(needed, true)
  }
  for (const [at, { text }] of units.entries()) {
    if (OVERRIDE.test(text) || PROVISO.test(text)) {
      if (OVERRIDE.test(text) || units[at - 1]?.line !== units[at]?.line) choose(at)
    }
  }
  for (const at of [...chosen]) for (const item of itemsOf(units, at)) choose(item)
  return render(units, chosen)
}

function unitsOf(article: string): Unit[] {
  let headerLine = -1
  const lines = article.split('\n')
  return lines.flatMap((written, line) => {
    const text = written.trimEnd()
    const bare = text.trimStart()
    if (bare === '') return []
    if (ROW.test(bare)) {
      if (!ROW.test(lines[line - 1] ?? '')) headerLine = line
      return { text, line, depth: line === headerLine ? 0 : 1 }
    }
    const kind = ITEMS.findIndex((marker) => marker.test(bare)) + 1
    const depth = kind === 0 ? 0 : kind + text.length - bare.length
    const pieces = text.length > WHOLE_CHARACTERS_MAX ? splitSentences(text) : [text]
    return pieces.map((piece) => ({ text: piece, line, depth }))
  })
}

/** Best first. A word counts for less the more units have it. */
function bestOf(units: readonly Unit[], found: string, words: QuestionWords): number[] {
  const all = [...units.entries()]
  const inside = all.filter(([, { text }]) => found.includes(text.trim()))
  const pool = inside.length > 0 ? inside : all
  const shares = pool.map(([, { text }]) => words.sharesIn(text))
  const weights = Array.from({ length: words.count }, (_, word) =>
    Math.log(1 + pool.length / (1 + shares.reduce((sum, own) => sum + (own[word] ?? 0), 0))),
  )
  const scored = pool.map(([at], place) => ({
    at,
    score: weights.reduce((sum, weight, word) => sum + weight * (shares[place]?.[word] ?? 0), 0),
  }))
  scored.sort((left, right) => right.score - left.score)
  const top = scored[0]?.score ?? 0
  const near = scored.filter(({ score }) => score >= top * NEAR_BEST).map(({ at }) => at)
  // With no word in common, only search knows what answers, and it chose all of this.
  return top > 0 ? near.slice(0, BEST_UNITS_MAX) : near
}

/** What introduces a unit, the rule to which it is a proviso, and the provisos of all these. */
function contextOf(units: readonly Unit[], at: number): number[] {
  const isProviso = (place: number): boolean => PROVISO.test(units[place]?.text ?? '')
  const needed: number[] = []
  let depth = Infinity
  for (let place = at; place >= 0 && depth > 0; place--) {
    const unit = units[place] as Unit
    if (unit.depth >= depth) continue
    depth = unit.depth
    needed.push(place)
    if (place > 0 && isProviso(place)) needed.push(place - 1)
    for (let next = place + 1; next <= place + BEST_UNITS_MAX && isProviso(next); next++) {
      needed.push(next)
    }
  }
  return needed
}

/** The list under a unit. Of a table, only the rows that answer are worth quoting. */
function itemsOf(units: readonly Unit[], at: number): number[] {
  const { depth, text } = units[at] as Unit
  const items: number[] = []
  if (ROW.test(text)) return items
  const isTableNext = text.endsWith(':') || /다음|아래|following|below/i.test(text)
  for (let next = at + 1; next < units.length; next++) {
    const unit = units[next] as Unit
    if (unit.depth <= depth && !(isTableNext && ROW.test(unit.text))) break
    items.push(next)
  }
  return items
}

function render(units: readonly Unit[], chosen: ReadonlySet<number>): string {
  const places = [...chosen].sort((left, right) => left - right)
  const pieces = places.map((at, order) => {
    const { text, line } = units[at] as Unit
    const before = places[order - 1]
    if (before === undefined) return text
    const separator = units[before]?.line === line ? ' ' : '\n'
    return before === at - 1 ? separator + text : separator + GAP + separator + text
  })
  const last = places.at(-1) ?? 0
  const isListCut = (units[last + 1]?.depth ?? 0) > 0 && !ROW.test(units[last]?.text ?? '')
  return pieces.join('') + (isListCut ? `\n${GAP}` : '')
}

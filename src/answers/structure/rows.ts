import { asksForAmount } from '../../analysis/meaning/asked.js'
import { PRESENT } from '../../analysis/meaning/subject.js'
import { asksForValue, fitOf, valuesIn } from '../../analysis/meaning/values.js'
import { type Concept, wordingOf } from '../../analysis/meaning/wording.js'
import { unique } from '../../support/collections.js'
import type { Focus } from '../focus.js'
import { type Alias, aliasesIn } from './notes.js'
import { rangeFit } from './ranges.js'
import type { Table } from './table.js'
import type { Cell, Span } from './types.js'

/** Columns that score within this of the best are all shown. */
const NEAR_BEST = 0.13
/** Or within this, where only a likeness of words puts the best ahead. */
const NEAR_BY_LIKENESS = 0.4
const TYPE_WEIGHT = 0.6
const RANGE_WEIGHT = 0.8
const RECORD_COLUMNS_MAX = 6
const GENERAL_NOTES_MAX = 2
const REMARKS = /^(?:비고|참고|유의|조건|notes?|remarks?)/i
const THE_REST = /그 ?(?:밖의|외)|기타|\bother|elsewhere/i
const FAQ_COLUMNS = /^(?:질문|문의|Q|questions?)\S* ?\S*\|(?:답변?|A|answers?)/i

/** A span for each row, with the cells that the question asks for and the notes that apply. */
export function rowSpans(table: Table, focus: Focus): Span[] {
  const { columns, rows, nameColumns } = table
  const asking = columns.findIndex((_, at) => FAQ_COLUMNS.test(columns.slice(at).join('|')))
  if (asking >= 0) {
    return rows.map(({ cells, piece }) => {
      const [label = '', text = ''] = cells.slice(asking)
      return { kind: 'faq', text, label, piece, pieces: [{ ...piece, text }] }
    })
  }

  const rowNames = rows.flatMap(({ cells }) => cells.slice(0, nameColumns))
  const aliases = aliasesIn(table.notes, [...rowNames, ...columns.slice(nameColumns)])
  const unplaced = placesMissingFrom(table, focus)
  const described = (name: string): string =>
    [
      name,
      ...aliases.flatMap((alias) => (alias.name === name ? alias.words : [])),
      ...(THE_REST.test(name) ? unplaced : []),
    ].join(' / ')
  const { asked, hasColumn } = chooseColumns(table, columns.map(described), focus)
  const caption = [table.caption, ...asked.map((at) => described(columns[at] ?? ''))].join(' / ')

  const labels = rows.map(({ cells }) => cells.slice(0, nameColumns).map(described).join(' / '))
  const ranges = rows.map(({ cells }) =>
    rangeFit(cells.slice(0, nameColumns).join(' '), focus.amounts),
  )
  const scores = rows.map(({ cells }, at) => {
    const whole = [labels[at], ...cells.slice(nameColumns)].join(' / ')
    return scoreOf(whole, focus) + RANGE_WEIGHT * (ranges[at] as number)
  })
  const [best = 0, second = 0] = scores.toSorted((left, right) => right - left)
  const notesFor = noteFinder(table, aliases, focus)
  return rows.map(({ cells: written, piece }, at): Span => {
    const names = unique(written.slice(0, nameColumns)).filter(Boolean)
    const cells = cellsToShow(table, written, asked, focus)
    const score = scores[at] as number
    const lead = score - (score === best ? second : best)
    const askedColumns = cells.flatMap(({ column, isAsked }) => (isAsked ? column : []))
    return {
      kind: 'row',
      text: cells.map(({ text }) => text).join(' / '),
      label: labels[at] as string,
      piece,
      pieces: notesFor([...names, ...askedColumns]),
      row: { names, cells, caption, lead, range: ranges[at] as number, hasColumn },
    }
  })
}

/** Weak likenesses are noise, which would decide between names that the question does not have. */
function scoreOf(text: string, { subject, weights }: Focus, likenessWeight = 0.8): number {
  const { same, alike } = subject.matchesIn(wordingOf(text))
  return weights.reduce((sum, weight, at) => {
    const likeness = (alike[at] as number) >= PRESENT ? likenessWeight * (alike[at] as number) : 0
    return sum + weight * Math.max(same[at] as number, likeness)
  }, 0)
}

/** Beside 서울, a town that neither the table nor its notes name belongs under "그 밖의 지역". */
function placesMissingFrom({ columns, rows, nameColumns, notes }: Table, { subject }: Focus) {
  if (!subject.wording.mentions.some(({ concept }) => concept.group === 'place')) return []
  const names = [...columns, ...rows.flatMap(({ cells }) => cells.slice(0, nameColumns))]
  const stated = wordingOf([...names, ...notes.map(({ text }) => text)].join(' / '))
  const widest = stated.mentions.map(({ concept }) => concept.wider.at(-1))
  const { same } = subject.matchesIn(stated)
  const isBeside = ({ group, wider }: Concept) =>
    group === 'place' && wider.length > 0 && widest.includes(wider.at(-1))
  return subject.words.flatMap(({ text, concepts }, at) =>
    same[at] === 0 && concepts.some(isBeside) ? text : [],
  )
}

function chooseColumns({ rows, nameColumns }: Table, names: readonly string[], focus: Focus) {
  const columns = (rows[0]?.cells ?? []).slice(nameColumns).map((_, order) => {
    const at = nameColumns + order
    const name = names[at] ?? ''
    const sample = [...rows.slice(0, 4).map(({ cells }) => cells[at]), name].join(' / ')
    const fits = asksForValue(focus.asked)
      ? valuesIn(sample).map((one) => fitOf(focus.asked, one))
      : []
    const typed = TYPE_WEIGHT * Math.max(0, ...fits)
    const named = scoreOf(name, focus)
    return { at, named, score: named + typed, sure: scoreOf(name, focus, 0) + typed }
  })
  const [best] = columns.toSorted((left, right) => right.score - left.score)
  if (!best) return { asked: [], hasColumn: false }
  const isNear = ({ score, sure }: typeof best) =>
    score >= best.score - (sure >= best.sure - NEAR_BEST ? NEAR_BY_LIKENESS : NEAR_BEST)
  return {
    asked: columns.filter(isNear).map(({ at }) => at),
    hasColumn: columns.length === 1 || best.named > 0,
  }
}

/** Of a record, such as a contact, all fields help. Of a grid of amounts, only the one asked for. */
function cellsToShow(
  { columns, nameColumns }: Table,
  written: readonly string[],
  asked: readonly number[],
  focus: Focus,
): Cell[] {
  const isRecord = !asksForAmount(focus.asked) && written.length <= RECORD_COLUMNS_MAX
  const cells = written.flatMap((text, at) => {
    const column = columns[at] ?? ''
    const isAsked = asked.includes(at)
    const isWords = !/^\d/.test(text)
    const helps = (isRecord && (isWords || /^\d+$/.test(text))) || REMARKS.test(column)
    const isShown =
      isAsked || (at >= nameColumns && (helps || (isWords && scoreOf(text, focus, 0) > 0)))
    return isShown && /[\p{L}\p{N}]/u.test(text) ? { column, text, isAsked } : []
  })
  return cells.sort((left, right) => Number(right.isAsked) - Number(left.isAsked))
}

/** The notes that led to a row or column, and those that hold for the whole table. */
function noteFinder({ notes }: Table, aliases: readonly Alias[], focus: Focus) {
  const followed = aliases.filter(
    ({ name, words }) => scoreOf(`${name} / ${words}`, focus) > scoreOf(name, focus) + NEAR_BEST,
  )
  const general = notes
    .filter((note) => !aliases.some((alias) => alias.note === note))
    .map((note) => ({ note, score: scoreOf(note.text, focus) }))
    .sort((left, right) => right.score - left.score)
    .slice(0, GENERAL_NOTES_MAX)
    .map(({ note }) => note)
  return (names: readonly string[]) =>
    unique([
      ...followed.flatMap(({ name, note }) => (names.includes(name) ? note : [])),
      ...general,
    ])
}

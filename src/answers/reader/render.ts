import { asksForAmount } from '../../analysis/meaning/asked.js'
import { groupBy, unique } from '../../support/collections.js'
import type { Focus } from '../focus.js'
import { type Piece, withoutMarker } from '../structure/lines.js'
import type { Row, Span } from '../structure/types.js'
import type { Fact } from '../types.js'
import { factsIn, isCondition } from './fact.js'

const GAP = '…'
const DASH = ' — '

export interface Rendered {
  readonly text: string
  /** The text without the fact that it repeats at its start. */
  readonly body: string
  readonly facts: readonly Fact[]
}

/** Spans of one section as an answer, the likeliest first. Every word is the document's own. */
export function render(spans: readonly Span[], focus: Focus, lengthMax: number): Rendered {
  const [first] = spans as [Span]
  const { text, facts } = first.row ? renderRows(spans) : renderProse(spans, focus, lengthMax)
  const [fact] = facts
  const leads =
    !first.row && facts.length === 1 && !hasOtherFacts(spans, focus) && asksForAmount(focus.asked)
  const lead = leads && fact && fact.start > 0 ? text.slice(fact.start, fact.end) : ''
  const room = lengthMax - lead.length - DASH.length
  const cut = text.length > room ? `${text.slice(0, room - 1).toWellFormed()}${GAP}` : text
  // A document's own [2] must not read as a citation.
  const body = cut.replace(/\[(\d{1,3})\]/g, '($1)')
  if (lead) return { text: lead + DASH + body, body, facts: [{ start: 0, end: lead.length }] }
  return { text: body, body, facts: facts.filter(({ end }) => end <= body.length) }
}

function hasOtherFacts(spans: readonly Span[], focus: Focus): boolean {
  return spans
    .slice(1)
    .some(({ text }) => factsIn(text, focus).some((fact) => !isCondition(text, fact)))
}

function renderRows(spans: readonly Span[]): Omit<Rendered, 'body'> {
  const rows = spans
    .filter(({ row }) => row)
    .sort((left, right) => left.piece.offset - right.piece.offset)
  const facts: Fact[] = []
  let text = ''
  const write = (words: string, isFact = false): void => {
    if (isFact) facts.push({ start: text.length, end: text.length + words.length })
    text += words
  }
  for (const { names, cells } of rows.map(({ row }) => row as Row)) {
    const asked = cells.filter(({ isAsked }) => isAsked)
    const lone = rows.length === 1 && asked.length === 1 ? asked[0] : undefined
    if (lone) {
      write(lone.text, true)
      write(DASH + [names.join(' · '), lone.column].filter(Boolean).join(', '))
    } else write(names.join(' · '))
    for (const [at, cell] of cells.filter((one) => one !== lone).entries()) {
      write(`${at > 0 ? ' / ' : lone ? '\n' : DASH}${cell.column ? `${cell.column}: ` : ''}`)
      write(cell.text, cell.isAsked && asked.length === 1)
    }
    write('\n')
  }
  const notes = new Map(spans.flatMap(({ pieces }) => pieces.map((piece) => [piece.offset, piece])))
  return { text: (text + joined([...notes.values()], false).text).trimEnd(), facts }
}

function renderProse(
  spans: readonly Span[],
  focus: Focus,
  lengthMax: number,
): Omit<Rendered, 'body'> {
  const [first] = spans as [Span]
  const pieces = within(unique(spans.flatMap((span) => span.pieces)), first, lengthMax)
  // The likeliest paragraph comes first, unless the others are under the same lead-in.
  const ownLines = new Set(first.pieces.map(({ line }) => line))
  const isApart = spans
    .slice(1)
    .every((span) => span.pieces.every(({ line }) => !ownLines.has(line)))
  const others = isApart ? pieces.filter(({ line }) => !ownLines.has(line)) : []
  const { text: opening, starts } = joined(
    pieces.filter((piece) => !others.includes(piece)),
    others.length === 0,
  )
  const question = first.kind === 'faq' ? `(Q. ${first.label})` : ''
  const text = [opening, joined(others, false).text, question].filter(Boolean).join('\n')

  const start = starts.get(first.piece.offset)
  if (start === undefined || first.kind === 'list') return { text, facts: [] }
  const stated = first.text + (first.provisos ?? '')
  const facts = factsIn(stated, focus, first.text.length).flatMap((fact) => {
    const value = stated.slice(fact.start, fact.end)
    const at = text.indexOf(value, start + fact.start)
    return at < 0 ? [] : { start: at, end: at + value.length }
  })
  return { text, facts }
}

/** What fits: the span itself, then the rest in order. */
function within(pieces: readonly Piece[], { piece: own }: Span, lengthMax: number): Piece[] {
  const rankOf = ({ offset }: Piece) => (offset === own.offset ? -1 : offset)
  const ordered = pieces.toSorted((left, right) => rankOf(left) - rankOf(right))
  let length = 0
  const end = ordered.findIndex(({ text }, at) => {
    length += text.length + 3
    return at > 0 && length > lengthMax
  })
  if (end < 0) return ordered
  const cut = ordered[end] as Piece
  return [...ordered.slice(0, end), { ...cut, text: GAP }]
}

/** One sentence may answer both parts of a question. It is then given once, with both facts marked. */
export function withoutRepeats<T extends Rendered>(all: readonly T[]): T[] {
  const holderOf = (one: T) =>
    all.reduce(
      (best, other) =>
        other.body.includes(one.body) && other.body.length > best.body.length ? other : best,
      all.find(({ body }) => body === one.body) as T,
    )
  return Array.from(groupBy(all, holderOf), ([holder, held]) => {
    if (held.length === 1) return holder
    const values = unique(
      held.flatMap(({ text, facts }) => facts.map(({ start, end }) => text.slice(start, end))),
    )
    const facts = values
      .map((value) => ({
        start: holder.body.indexOf(value),
        end: holder.body.indexOf(value) + value.length,
      }))
      .sort((left, right) => left.start - right.start)
      .filter(({ start }, at, sorted) => start >= (sorted[at - 1]?.end ?? 0))
    return { ...holder, text: holder.body, facts }
  })
}

/** In the document's order. `starts` says where each piece begins, by its offset. */
function joined(pieces: readonly Piece[], dropsFirstMarker: boolean) {
  const ordered = pieces.toSorted((left, right) => left.offset - right.offset)
  const starts = new Map<number, number>()
  let text = ''
  for (const [at, piece] of ordered.entries()) {
    const { line } = piece
    const before = ordered[at - 1]
    if (before?.line === line) {
      const isNext = line.pieces.indexOf(piece) <= line.pieces.indexOf(before) + 1
      text += isNext ? ' ' : ` ${GAP} `
    } else if (before) text += '\n'
    starts.set(piece.offset, text.length)
    // A number such as ② means something only beside its fellows.
    const isFellow = (other: Piece) =>
      other.line !== line && other.line.parent === line.parent && other.line.role === 'item'
    text +=
      at === 0 && dropsFirstMarker && !ordered.some(isFellow) ? withoutMarker(piece) : piece.text
  }
  return { text, starts }
}

import { asksForAmount } from '../../analysis/meaning/asked.js'
import { unique } from '../../support/collections.js'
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
  return spans.slice(1).some(({ text }) => factsIn(text, focus).some((fact) => !isCondition(text, fact)))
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
  const { text, starts } = joined(pieces, true)
  const question = first.kind === 'faq' ? `\n(Q. ${first.label})` : ''
  const start = starts.get(first.piece.offset)
  const found = start === undefined || first.kind === 'list' ? [] : factsIn(first.text, focus)
  const facts = found.flatMap((fact) => {
    const value = first.text.slice(fact.start, fact.end)
    const at = text.indexOf(value, (start ?? 0) + fact.start)
    return at < 0 ? [] : { start: at, end: at + value.length }
  })
  return { text: text + question, facts }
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
  return [...ordered.slice(0, end), { ...cut, text: GAP, line: { ...cut.line, marker: '' } }]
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

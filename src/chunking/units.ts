import type { Span } from '../identity/types.js'
import { cut } from './cut.js'
import { sizeOf, type TextRange } from './size.js'

/** How firmly the text parts before a unit. The weakest joints are closed first. */
export const Joint = {
  /** After a lead-in such as `다음 각 호와 같다.`, or after a table's header. */
  leadIn: 0,
  /** Between rows, or lines of code. */
  line: 1,
  /** Before a 목 or a nested item, or at a blank line in code. */
  subitem: 2,
  /** Before a 호 or an item. */
  item: 3,
  /** Before a 항 or a paragraph. */
  paragraph: 4,
} as const
export type Joint = (typeof Joint)[keyof typeof Joint]

/** The least that a chunk holds: a paragraph, an item, a row, or a piece of one that was cut. */
export interface Unit extends TextRange {
  readonly span: Span
  readonly joint: Joint
  readonly size: number
}

export interface Limits {
  readonly size: number
  readonly packSize: number
  readonly overlap: number
}

const PARAGRAPH_MARKER = /^\s*[①-⑳㉑-㉟㊱-㊿]/
const ITEM_MARKER = /^\s*(?:\d{1,3}(?:의\d{1,2})?[.)] |[-*•○●◦□■▪※·ㅇ] )/
const SUBITEM_MARKER =
  /^\s*(?:[가나다라마바사아자차카타파하a-z][.)] |\(\w{1,3}\) )|^ {2,}(?:-|\d+[.)]) /
const SENTENCE_END = /(?:[.?!:。>]|다)["'”’)\]]?$/

/** The units of one span, or of the part of it within `range`. */
export function* unitsOf(
  text: string,
  span: Span,
  range: TextRange,
  limits: Limits,
): Generator<Unit> {
  const isLined = span.kind === 'table' || span.kind === 'code'
  const isWhole = isLined && sizeOf(text, range) <= limits.size
  const runs = isWhole ? [{ ...range, joint: Joint.paragraph }] : runsOf(text, span, range)
  for (const { start, end, joint } of runs) {
    const size = sizeOf(text, { start, end })
    if (size <= limits.size) {
      yield { start, end, span, joint, size }
      continue
    }
    const pieces = cut(text, { start, end }, limits.size, limits.overlap)
    for (const [at, piece] of pieces.entries()) {
      yield { ...piece, span, joint: at === 0 ? joint : Joint.line, size: sizeOf(text, piece) }
    }
  }
}

/** Lines, with the wrapped lines of one sentence kept together. */
function runsOf(text: string, span: Span, range: TextRange): (TextRange & { joint: Joint })[] {
  const runs: { start: number; end: number; joint: Joint }[] = []
  let start = range.start
  let previous: string | undefined
  for (const line of text.slice(range.start, range.end).split('\n')) {
    const end = start + line.length
    if (line.trim()) {
      const last = runs.at(-1)
      const joint =
        last?.end === span.headerEnd && last ? Joint.leadIn : jointOf(span, line, previous)
      if (last && joint === undefined) last.end = end
      else runs.push({ start, end, joint: joint ?? Joint.paragraph })
    }
    previous = line
    start = end + 1
  }
  return runs
}

function jointOf({ kind }: Span, line: string, previous: string | undefined): Joint | undefined {
  if (kind === 'table' || kind === 'code') {
    if (previous === undefined) return Joint.paragraph
    return previous ? Joint.line : Joint.subitem
  }
  const opening = line.slice(0, 40)
  if (PARAGRAPH_MARKER.test(opening)) return Joint.paragraph
  const endsSentence = !previous || SENTENCE_END.test(previous.slice(-2))
  // A wrapped line may start with the last syllable of `한다.`
  if (SUBITEM_MARKER.test(opening) && !(opening.startsWith('다.') && previous?.endsWith('한'))) {
    return Joint.subitem
  }
  if (ITEM_MARKER.test(opening)) return Joint.item
  if (!endsSentence) return undefined
  return previous && kind === 'list' ? Joint.subitem : Joint.paragraph
}

import { append } from '../../support/collections.js'
import { cleanText } from '../structure/clean.js'
import type { RawBlock } from '../structure/draft.js'
import type { Cell } from '../structure/grid.js'
import { markerOf, openedLabel } from '../structure/markers.js'
import { tableDrafts } from '../structure/table.js'
import { paragraphDrafts } from './paragraphs.js'
import type { Line, Phrase } from './types.js'
import type { Wrapping } from './wrapping.js'

const ROWS_MIN = 3

/** The main text's paragraphs, and the tables in it that only alignment draws. */
export function textDrafts(lines: readonly Line[], wrapping: Wrapping): RawBlock[] {
  const drafts: RawBlock[] = []
  let proseStart = 0
  for (let start = 0; start < lines.length; ) {
    const { end, columns } = alignedRun(lines, start)
    if (end - start >= ROWS_MIN) {
      append(drafts, paragraphDrafts(lines.slice(proseStart, start), wrapping))
      append(drafts, tableDrafts(cellsOf(lines.slice(start, end), columns), lines[start]?.page))
      proseStart = end
    }
    start = end - start >= ROWS_MIN ? end : start + 1
  }
  return drafts.concat(paragraphDrafts(lines.slice(proseStart), wrapping))
}

/** The lines from `start` whose phrases fall into the same columns, with clear space between. */
function alignedRun(lines: readonly Line[], start: number): { end: number; columns: Phrase[] } {
  let columns: Phrase[] = []
  let end = start
  for (let line = lines[end]; line && mayBeRow(line); line = lines[++end]) {
    const widened = merged([...columns, ...line.phrases])
    if (widened.length < Math.max(columns.length, line.phrases.length)) break
    if (columns.length > 0 && widened.length > Math.max(columns.length, line.phrases.length) + 1)
      break
    columns = widened
  }
  return { end, columns }
}

function mayBeRow({ phrases, text }: Line): boolean {
  const [first] = phrases
  const isMarked = first && (markerOf(`${first.text} `) === first.text || openedLabel(text))
  return phrases.length > (isMarked ? 2 : 1)
}

function merged(phrases: Phrase[]): Phrase[] {
  const columns: Phrase[] = []
  for (const phrase of phrases.sort((one, other) => one.left - other.left)) {
    const last = columns.at(-1)
    if (!last || phrase.left > last.right) columns.push(phrase)
    else columns[columns.length - 1] = { ...last, right: Math.max(last.right, phrase.right) }
  }
  return columns
}

function cellsOf(lines: readonly Line[], columns: readonly Phrase[]): Cell[] {
  const rows = lines.filter(
    (line, at) => at === 0 || line.page === lines[at - 1]?.page || line.text !== lines[0]?.text,
  )
  return rows.flatMap(({ phrases, page }, row) => {
    const texts = columns.map(() => '')
    for (const { left, text } of phrases) {
      texts[columns.findIndex((column) => left <= column.right)] += ` ${text}`
    }
    return texts.map((written, column) => {
      const text = cleanText(written)
      const drafts: RawBlock[] = [{ kind: 'paragraph', text, page }]
      return { row, column, rowSpan: 1, columnSpan: 1, text, drafts }
    })
  })
}

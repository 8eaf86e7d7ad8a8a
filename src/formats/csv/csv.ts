import { readTable } from '../../support/table.js'
import { cleanText } from '../structure/clean.js'
import type { DraftDocument, RawBlock } from '../structure/draft.js'
import { readText } from '../text/read-text.js'

const TITLE_LENGTH_MAX = 200

/** Short lines above the header become the title, so that the text equals a clean file's. */
export function readCsv(bytes: Buffer): DraftDocument {
  // Refuses binary data, which readTable would take for cells.
  readText(bytes, 'It')
  const table = readTable(bytes)
  const cleaned = (cells: readonly string[]) =>
    cells.map((cell) => cleanText(cell).replace(/[\n\t]/g, ' '))
  const header = cleaned(table.header)
  const rows = table.rows.map((row) => cleaned(row.cells))
  const drafts: RawBlock[] = header.some(Boolean) ? [{ kind: 'table', header, rows }] : []
  const title = table.preamble.join(' ')
  if (title.length <= TITLE_LENGTH_MAX) return { drafts, title }
  return { drafts: [{ kind: 'paragraph', text: table.preamble.join('\n') }, ...drafts] }
}

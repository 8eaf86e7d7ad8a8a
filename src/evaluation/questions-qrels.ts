import { readFile } from 'node:fs/promises'
import { basename } from 'node:path'
import { messageOf, UsageError } from '../errors.js'
import { decodeText } from '../support/decode.js'

export interface Label {
  readonly line: number
  readonly question: string
  readonly document: string
  readonly grade: number
}

/** BEIR's labels: a question id, a document id and a grade on each line, parted by tabs. */
export async function readLabels(
  path: string,
  report: (line: number, message: string) => void,
): Promise<Label[]> {
  const bytes = await readFile(path).catch((cause) => {
    throw new UsageError('FILE_UNREADABLE', `Cannot read ${path} (${messageOf(cause)}).`, {
      hint: 'Make it a file that you may read.',
      cause,
    })
  })
  const rows = decodeText(bytes)
    .normalize('NFC')
    .split(/\r\n?|\n/)
    .map((line) => line.split('\t').map(unquote))
  const headerAt = rows.findIndex((cells) => columnsOf(cells))
  const [questionAt, documentAt, gradeAt] = columnsOf(rows[headerAt] ?? []) ?? [0, 1, 2]

  return rows.flatMap((cells, at) => {
    if (at <= headerAt || cells.every((cell) => cell === '')) return []
    const [question, document, grade = ''] = [cells[questionAt], cells[documentAt], cells[gradeAt]]
    if (question && document && /^[+-]?\d{1,9}(\.\d+)?$/.test(grade)) {
      return { line: at + 1, question, document, grade: Number(grade) }
    }
    const wanted = 'query-id, corpus-id and a numeric score, parted by tabs'
    report(at + 1, `${basename(path)}: Line ${at + 1} must hold ${wanted}.`)
    return []
  })
}

/** Where the question, document and grade are, if these cells are the header. */
function columnsOf(cells: readonly string[]): [number, number, number] | undefined {
  const find = (name: RegExp): number => cells.findIndex((cell) => name.test(cell))
  const columns = [
    find(/^(query|q).?id$/i),
    find(/^(corpus|doc).?id$/i),
    find(/^(score|rel(evance)?)$/i),
  ] as const
  return columns.includes(-1) ? undefined : [...columns]
}

function unquote(cell: string): string {
  const text = cell.trim()
  return /^".*"$/.test(text) ? text.slice(1, -1).replaceAll('""', '"') : text
}

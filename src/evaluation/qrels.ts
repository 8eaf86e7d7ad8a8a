import { readFile } from 'node:fs/promises'
import { basename } from 'node:path'
import { JeongbonError, messageOf, UsageError } from '../support/errors.js'
import { readTable, type Table } from '../support/table.js'

const COLUMNS = ['query-id', 'corpus-id', 'score']

interface Label {
  readonly line: number
  readonly question: string
  readonly document: string
  readonly grade: number
}

/** BEIR's labels: a table of question ids, document ids and grades. */
export async function readLabels(
  path: string,
  report: (line: number, message: string) => void,
): Promise<Label[]> {
  const { header, rows } = await readLabelTable(path)
  const columns = COLUMNS.map((name) => header.indexOf(name))
  return rows.flatMap(({ line, cells }) => {
    const [question, document, score] = columns.map((at) => cells[at]?.normalize('NFC'))
    const grade = score ? Number(score.normalize('NFKC').replace(',', '.')) : Number.NaN
    if (question && document && Number.isFinite(grade)) return { line, question, document, grade }
    report(line, `${basename(path)}: Line ${line} needs a query-id, corpus-id and numeric score.`)
    return []
  })
}

async function readLabelTable(path: string): Promise<Table> {
  try {
    return readTable(await readFile(path), { columns: COLUMNS })
  } catch (cause) {
    throw new UsageError('QUESTIONS_UNUSABLE', `Cannot read ${path}: ${messageOf(cause)}`, {
      hint: cause instanceof JeongbonError ? cause.hint : 'Make it a file that you may read.',
      cause,
    })
  }
}

import { JeongbonError } from '../../support/errors.js'
import { readTable, type TableRow } from '../../support/table.js'

const COLUMNS = ['q1', 'q2', 'same']
const PAIRS_MAX = 100_000
const LINES_NAMED_MAX = 5
const SAME = /^(?:1(?:[.,]0+)?(?:e\+0+)?|true|t|yes|y|o|○|same|예|네|참|같음|동일)$/i
const DIFFERENT = /^(?:0(?:[.,]0+)?(?:e\+0+)?|false|f|no|n|x|×|different|아니[오요]|거짓|다름)$/i
const HINT =
  'Give each row two questions in q1 and q2, and in same 1 if they mean the same, else 0.'

export interface Pair {
  readonly line: number
  readonly q1: string
  readonly q2: string
  readonly same: boolean
}

/** Reads TSV or CSV. One bad row refuses the file: it might be the pair that sets a threshold. */
export function readPairs(bytes: Uint8Array): Pair[] {
  const { header, rows } = readTable(bytes, { columns: COLUMNS })
  for (const column of COLUMNS) {
    const count = header.filter((name) => name === column).length
    if (count === 0) throw unreadable(`The header has no column ${column}.`)
    if (count > 1) throw unreadable(`The header has ${count} columns named ${column}.`)
  }
  if (rows.length > PAIRS_MAX) {
    throw new JeongbonError('PAIRS_TOO_MANY', `The file has over ${PAIRS_MAX} pairs.`, {
      hint: 'Calibrate on a sample of them.',
    })
  }

  const results = rows.flatMap((row) => pairOf(row, header) ?? [])
  const faults = results.filter((result) => typeof result === 'string')
  if (faults.length > 0) {
    const more = faults.length - LINES_NAMED_MAX
    const named = faults.slice(0, LINES_NAMED_MAX).join(' ')
    throw unreadable(more > 0 ? `${named} ${more} more rows cannot be read.` : named)
  }
  return results.filter((result) => typeof result !== 'string')
}

/** A pair, what is wrong with the row, or undefined for a repeated header. */
function pairOf({ line, cells }: TableRow, header: readonly string[]): Pair | string | undefined {
  const [q1 = '', q2 = '', label = ''] = COLUMNS.map((column) => cells[header.indexOf(column)])
  if (label.toLowerCase() === 'same' && q1.toLowerCase() === 'q1') return undefined
  if (!q1 || !q2) return `Line ${line} lacks a question.`
  const plain = label.normalize('NFKC').replace(/^'/, '')
  if (!SAME.test(plain) && !DIFFERENT.test(plain)) {
    return `Line ${line} has ${JSON.stringify(label.slice(0, 20))} in same.`
  }
  return { line, q1: q1.normalize('NFC'), q2: q2.normalize('NFC'), same: SAME.test(plain) }
}

function unreadable(message: string): JeongbonError {
  return new JeongbonError('PAIRS_UNREADABLE', message, { hint: HINT })
}

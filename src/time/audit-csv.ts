import { stringify } from 'csv-stringify/sync'
import type { AuditEntry } from './audit.js'

const COLUMNS: readonly (keyof AuditEntry)[] = [
  'askedAt',
  'asker',
  'question',
  'answer',
  'document',
  'clause',
  'oldText',
  'newText',
  'changedOn',
  'revisionId',
  'answerId',
]

/** Excel needs the byte order mark to read Hangul, and would run a cell that starts like a formula. */
export function auditCsv(entries: readonly AuditEntry[]): string {
  return stringify([...entries], {
    bom: true,
    header: true,
    columns: [...COLUMNS],
    record_delimiter: 'windows',
    quoted_string: true,
    cast: { string: (text) => text.replace(/^(?=\s*[=+\-@＝＋－＠]|[\t\r])/, "'") },
  })
}

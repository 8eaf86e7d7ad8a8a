import { toCsv } from '../../support/csv.js'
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

export function auditCsv(entries: readonly AuditEntry[]): string {
  return toCsv(entries, COLUMNS)
}

import { findDocument } from '../../catalog/documents.js'
import type { Database } from '../../catalog/types.js'
import { commitChanges } from '../../documents/commit.js'
import type { DocumentName } from '../../documents/lineage.js'
import { canonicalText } from '../../identity/canonical-text.js'
import { UsageError } from '../../support/errors.js'
import { type DocumentSummary, summarise } from './list.js'

const REASON_CHARACTERS_MAX = 1_000

export function checkReason(reason: unknown): string {
  const isUsable = typeof reason === 'string' && reason.length <= REASON_CHARACTERS_MAX
  const text = isUsable ? canonicalText(reason).trim() : ''
  if (text) return text
  throw new UsageError('OPTION_INVALID', 'A legal hold needs a reason.', {
    hint: `Give --reason, such as a case number, in up to ${REASON_CHARACTERS_MAX} characters.`,
  })
}

/** A hold keeps every revision under each of the document's names from purge and retention. */
export async function setHold(
  db: Database,
  { tenant, id, connector }: DocumentName,
  reason: string | null,
): Promise<DocumentSummary> {
  const before = await findDocument(db, tenant, id, connector)
  const after = { ...before, legal_hold: reason }
  await commitChanges(db, [{ before, after }])
  const [summary] = await summarise(db, tenant, [after])
  return summary as DocumentSummary
}

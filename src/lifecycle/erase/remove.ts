import { readDocuments, saveDocuments } from '../../catalog/documents.js'
import type { DocumentRow } from '../../catalog/tables.js'
import type { Database } from '../../catalog/types.js'
import { keyBy, unique } from '../../support/collections.js'
import { idsIn } from '../../time/claims.js'
import { editionRows, settleEditions } from '../../time/editions.js'
import type { Workspace } from '../../workspace/workspace.js'

/** Deletes documents' rows, and with them all that refers to them. */
export async function removeDocuments(
  workspace: Workspace,
  db: Database,
  tenant: string,
  documents: readonly DocumentRow[],
): Promise<void> {
  if (documents.length === 0) return
  const leaving = keyBy(documents, (row) => row.source_key)
  await handOnClaims(db, tenant, leaving)
  await db
    .deleteFrom('documents')
    .where('tenant', '=', tenant)
    .where('source_key', 'in', [...leaving.keys()])
    .execute()
  await settleEditions(workspace, db, tenant)
}

/** Without the edition between them, an old one would answer again beside the newest. */
async function handOnClaims(
  db: Database,
  tenant: string,
  leaving: ReadonlyMap<string, DocumentRow>,
): Promise<void> {
  const earlier = await editionRows(db, tenant)
    .select(['document_id', 'superseded_by'])
    .where('superseded_by', 'in', [...leaving.keys()])
    .execute()
  for (const { document_id, superseded_by } of earlier) {
    let key = superseded_by
    for (let steps = leaving.size; key && leaving.has(key) && steps > 0; steps--) {
      key = leaving.get(key)?.superseded_by ?? null
    }
    const [heir] = await readDocuments(db, tenant, key ? [key] : [])
    if (!heir) continue
    const supersedes = JSON.stringify(unique([...idsIn(heir.supersedes), document_id]))
    await saveDocuments(db, [{ ...heir, supersedes }])
  }
}

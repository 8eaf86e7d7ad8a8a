import { isLive, readDocuments } from '../../catalog/documents.js'
import { insertMissing } from '../../catalog/rows.js'
import type { ActivationRow, DocumentRow } from '../../catalog/tables.js'
import { nextOrdinal, readTimelines } from '../../catalog/timeline.js'
import type { Database } from '../../catalog/types.js'
import { commitChanges, type DocumentChange } from '../../documents/commit.js'
import { batches } from '../../support/collections.js'
import { changeSequence, type SyncAttempt } from './attempt.js'

const ROWS_IN_MEMORY = 2_000

/**
 * Deletes documents, so that from this commit on they are not served. One that another attempt has
 * seen since this one began is left alone.
 */
export async function tombstone(
  db: Database,
  attempt: SyncAttempt,
  sourceKeys: readonly string[],
  cause: string,
): Promise<void> {
  if (sourceKeys.length === 0) return
  const { workspace, tenant, sequence } = attempt
  const now = workspace.now()
  const changedAt = await changeSequence(db, attempt)
  for (const batch of batches(sourceKeys, ROWS_IN_MEMORY)) {
    const found = await readDocuments(db, tenant, batch)
    const documents = found.filter((document) => document.seen_sequence < sequence)
    await markDeleted(db, tenant, documents, { now, changedAt, cause })
  }
}

/** `changedAt` is the sequence number that the deletion leaves on the documents. */
export async function markDeleted(
  db: Database,
  tenant: string,
  documents: readonly DocumentRow[],
  { now, changedAt, cause }: { now: number; changedAt: number; cause: string },
): Promise<void> {
  const keys = documents.map((document) => document.source_key)
  const timelines = await readTimelines(db, tenant, keys)

  const deletions = documents.filter(isLive).map(
    ({ source_key, published_revision }): ActivationRow => ({
      tenant,
      source_key,
      ordinal: nextOrdinal(timelines.get(source_key) ?? []),
      revision_id: published_revision as string,
      cause: 'deletion',
      activated_at: now,
      effective_day: null,
    }),
  )
  const buried = documents.map(
    (document): DocumentChange => ({
      before: document,
      after: {
        ...document,
        seen_sequence: changedAt,
        listed: 0,
        hint: null,
        fingerprint: null,
        staged: 0,
        pinned_revision: null,
        carried: null,
        active_revision: null,
        active_ordinal: null,
        next_change_day: null,
        deleted_at: document.deleted_at ?? now,
        delete_cause: document.delete_cause ?? cause,
      },
    }),
  )
  await commitChanges(db, buried)
  await insertMissing(db, 'activations', deletions)
  await db
    .deleteFrom('intake')
    .where('tenant', '=', tenant)
    .where('source_key', 'in', keys)
    .execute()
}

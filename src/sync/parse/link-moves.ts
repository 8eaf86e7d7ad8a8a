import type { DocumentRow, RevisionRow } from '../../catalog/tables.js'
import type { Database } from '../../catalog/types.js'
import { groupBy } from '../../support/collections.js'

/** Makes each new document the successor of a deleted one with the same text, if there is one. */
export async function linkMoves(
  db: Database,
  tenant: string,
  staged: readonly { document: DocumentRow; revision: RevisionRow }[],
): Promise<void> {
  const newcomers = staged.filter(
    ({ document, revision }) =>
      !document.published_revision && !document.predecessor && revision.characters > 0,
  )
  if (newcomers.length === 0) return
  const deleted = await db
    .selectFrom('revisions')
    .innerJoin('documents as gone', (join) =>
      join
        .onRef('gone.tenant', '=', 'revisions.tenant')
        .onRef('gone.source_key', '=', 'revisions.source_key')
        .onRef('gone.published_revision', '=', 'revisions.id'),
    )
    .select([
      'revisions.text_hash',
      'gone.source_key',
      'gone.lineage',
      'gone.file_name',
      'gone.deleted_at',
    ])
    .where('revisions.tenant', '=', tenant)
    .where(
      'revisions.text_hash',
      'in',
      newcomers.map(({ revision }) => revision.text_hash),
    )
    .where('gone.listed', '=', 0)
    .execute()
  const continued = await db
    .selectFrom('documents')
    .select('lineage')
    .where('tenant', '=', tenant)
    .where(
      'lineage',
      'in',
      deleted.map((row) => row.lineage),
    )
    .where('listed', '=', 1)
    .execute()

  const taken = new Set(continued.map((row) => row.lineage))
  deleted.sort((left, right) => (right.deleted_at ?? 0) - (left.deleted_at ?? 0))
  const byText = groupBy(deleted, (row) => row.text_hash)
  for (const { document, revision } of newcomers) {
    const free = (byText.get(revision.text_hash) ?? []).filter((row) => !taken.has(row.lineage))
    const predecessor = free.find((row) => row.file_name === document.file_name) ?? free[0]
    if (!predecessor) continue
    taken.add(predecessor.lineage)
    document.predecessor = predecessor.source_key
    document.lineage = predecessor.lineage
  }
}

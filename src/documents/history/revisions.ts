import type { ActivationRow, RevisionRow } from '../../catalog/tables.js'
import { readTimelines } from '../../catalog/timeline.js'
import type { Database } from '../../catalog/types.js'
import { JeongbonError } from '../../support/errors.js'
import { findByPrefix } from '../../support/prefix.js'
import { withEditions } from '../editions/names.js'
import { type DocumentName, findLineage, type Lineage } from '../lineage.js'

export type RevisionHead = Pick<
  RevisionRow,
  'id' | 'source_key' | 'canonical_hash' | 'title' | 'characters' | 'created_at'
>

/** All that a document has been, under any name and in any edition. Both lists are oldest first. */
export interface DocumentHistory extends Lineage {
  readonly revisions: readonly RevisionHead[]
  readonly activations: readonly ActivationRow[]
}

export async function readDocumentHistory(
  db: Database,
  name: DocumentName,
  span: 'all editions' | 'own edition' = 'all editions',
): Promise<DocumentHistory> {
  const lineage = await findLineage(db, name)
  const editions =
    span === 'own edition' ? [lineage.names] : await withEditions(db, name.tenant, lineage.names)
  const names = editions.flat()
  const sourceKeys = names.map((row) => row.source_key)
  const revisions = await db
    .selectFrom('revisions')
    .select(['id', 'source_key', 'canonical_hash', 'title', 'characters', 'created_at'])
    .where('tenant', '=', name.tenant)
    .where('source_key', 'in', sourceKeys)
    .orderBy('created_at')
    .execute()
  const timelines = await readTimelines(db, name.tenant, sourceKeys)
  // The sort is stable, so within one millisecond an earlier name stays ahead.
  const own = lineage.document.source_key
  const activations = editions.flatMap((edition) =>
    edition
      .toSorted((left, right) => Number(left.source_key === own) - Number(right.source_key === own))
      .flatMap((row) => timelines.get(row.source_key) ?? [])
      .sort((left, right) => left.activated_at - right.activated_at),
  )
  return { ...lineage, names, revisions, activations }
}

/** The revision that a person means by the start of its id. */
export function findRevision(
  { document, revisions }: DocumentHistory,
  prefix: string,
): RevisionHead {
  const hint = 'Use an id that `jeongbon history` shows.'
  const found = findByPrefix(revisions, prefix, 'revision', hint)
  if (found) return found
  const message = `"${document.document_id}" has no revision "${prefix}".`
  throw new JeongbonError('REVISION_NOT_FOUND', message, { hint })
}

/** What was published before a revision last was. A move, which changes nothing, is passed over. */
export function revisionBefore(history: DocumentHistory, revision: RevisionHead): RevisionHead {
  const byId = new Map(history.revisions.map((row) => [row.id, row]))
  const published = history.activations
    .filter(({ cause }) => cause !== 'deletion')
    .flatMap(({ revision_id }) => byId.get(revision_id) ?? [])
  const at = published.lastIndexOf(revision)
  const before = published
    .slice(0, at < 0 ? undefined : at)
    .findLast(({ canonical_hash }) => canonical_hash !== revision.canonical_hash)
  if (before) return before
  throw noEarlierRevision(history)
}

export function noEarlierRevision({ document }: DocumentHistory): JeongbonError {
  return new JeongbonError(
    'NO_EARLIER_REVISION',
    `"${document.document_id}" has no earlier revision.`,
    { hint: '`jeongbon history` shows the revisions that are kept.' },
  )
}

export function readRevision(db: Database, tenant: string, id: string): Promise<RevisionRow> {
  return db
    .selectFrom('revisions')
    .selectAll()
    .where('tenant', '=', tenant)
    .where('id', '=', id)
    .executeTakeFirstOrThrow()
}

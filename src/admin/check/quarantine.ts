import { readDocuments, readRevisionIds } from '../../catalog/documents.js'
import { insertMissing } from '../../catalog/rows.js'
import type { ActivationRow } from '../../catalog/tables.js'
import { readTenant } from '../../catalog/tenants.js'
import { readTimelines } from '../../catalog/timeline.js'
import type { Database } from '../../catalog/types.js'
import { commitChanges, type DocumentChange } from '../../documents/commit.js'
import { todayOf } from '../../documents/in-force/promote.js'
import type { Workspace } from '../../workspace/workspace.js'
import { isIntactPassage, isIntactRevision, revisionsNamedBy } from './content.js'

/**
 * Moves revisions that do not match their hash out of the way. Where one was in force, the timeline
 * gets a deletion, or the revision before it would seem to have held on.
 */
export async function quarantineRevisions(
  workspace: Workspace,
  db: Database,
  tenant: string,
  ids: readonly string[],
): Promise<void> {
  const today = todayOf(workspace, await readTenant(db, tenant))
  const rows = await db
    .selectFrom('revisions')
    .selectAll()
    .where('tenant', '=', tenant)
    .where('id', 'in', ids)
    .execute()
  for (const row of rows.filter((one) => !isIntactRevision(one))) {
    const { id, source_key } = row
    const standIns: ActivationRow[] = []
    const ordinals: number[] = []
    let earlier: string | undefined
    for (const event of (await readTimelines(db, tenant, [source_key])).get(source_key) ?? []) {
      if (event.revision_id !== id) earlier = event.revision_id
      else if (earlier && (event.effective_day ?? today) <= today) {
        standIns.push({ ...event, revision_id: earlier, cause: 'deletion', effective_day: null })
        if (event.cause !== 'deletion') ordinals.push(event.ordinal)
      }
    }
    await keep(workspace, db, 'revision', row, ordinals)
    await db.deleteFrom('revisions').where('tenant', '=', tenant).where('id', '=', id).execute()
    await insertMissing(db, 'activations', standIns)
  }
}

/** Moves passages that do not match their hash away. Returns the revisions that used them. */
export async function quarantinePassages(
  workspace: Workspace,
  db: Database,
  tenant: string,
  ids: readonly string[],
): Promise<string[]> {
  const rows = await db
    .selectFrom('passages')
    .selectAll()
    .where('tenant', '=', tenant)
    .where('id', 'in', ids)
    .execute()
  const damaged = rows.filter((row) => !isIntactPassage(row))
  for (const row of damaged) await keep(workspace, db, 'passage', row, [])
  const damagedIds = damaged.map(({ id }) => id)
  const chunks = await db
    .selectFrom('chunks')
    .select('revision_id')
    .where('tenant', '=', tenant)
    .where('passage_id', 'in', damagedIds)
    .execute()
  await db
    .deleteFrom('passages')
    .where('tenant', '=', tenant)
    .where('id', 'in', damagedIds)
    .execute()
  return chunks.map((row) => row.revision_id)
}

function keep(
  workspace: Workspace,
  db: Database,
  kind: 'revision' | 'passage',
  row: { tenant: string; source_key: string; id: string },
  ordinals: readonly number[],
): Promise<void> {
  const { tenant, source_key, id } = row
  const kept = { ordinals: JSON.stringify(ordinals), content: JSON.stringify(row) }
  return insertMissing(db, 'quarantine', [
    { tenant, source_key, kind, id, quarantined_at: workspace.now(), ...kept },
  ])
}

/** No other revision stands in for one that is gone: the next sync reads the document afresh. */
export async function forgetLostRevisions(
  db: Database,
  tenant: string,
  sourceKeys: readonly string[],
): Promise<void> {
  const stored = new Set<string | null>(await readRevisionIds(db, tenant, sourceKeys))
  const kept = (id: string | null): string | null => (stored.has(id) ? id : null)
  const changes = (await readDocuments(db, tenant, sourceKeys))
    .filter((row) => revisionsNamedBy(row).some((id) => !stored.has(id)))
    .map(
      (row): DocumentChange => ({
        before: row,
        after: {
          ...row,
          active_revision: kept(row.active_revision),
          active_ordinal: kept(row.active_revision) ? row.active_ordinal : null,
          published_revision: kept(row.published_revision) ?? kept(row.active_revision),
          desired_revision: null,
          pinned_revision: null,
          carried: null,
          staged: 0,
          hint: null,
          fingerprint: null,
        },
      }),
    )
  await commitChanges(db, changes)
}

import { readConnectors } from '../../catalog/connectors.js'
import { isLive, readConnectorDocuments } from '../../catalog/documents.js'
import { upsert } from '../../catalog/rows.js'
import type { DocumentRow } from '../../catalog/tables.js'
import { readTenant } from '../../catalog/tenants.js'
import { readTimelines } from '../../catalog/timeline.js'
import type { Database } from '../../catalog/types.js'
import type { ConnectorSettings } from '../../connectors/settings.js'
import { parseConnectorSettings } from '../../connectors/settings.js'
import { effectiveDayOf } from '../../policy/effective.js'
import { batches } from '../../support/collections.js'
import type { Workspace } from '../../workspace/workspace.js'
import { commitChanges, type DocumentChange } from '../commit.js'
import { settleEditions } from '../editions/ranges.js'
import { inForce, markIndexBehind, noteClock, todayOf } from './promote.js'

const DOCUMENTS_IN_MEMORY = 1_000

/**
 * Dates the stored revisions by their own metadata, in each connector whose `effective` setting is
 * not the one that dated them. Reading the files again would not do: that dates only the latest
 * revision, and leaves the same text in force from the day on which it was synced without a date.
 * `name` is the connector whose settings were just stored; those of pushed documents never change.
 */
export async function redateRevisions(
  workspace: Workspace,
  db: Database,
  tenant: string,
  name: string,
): Promise<void> {
  let hasChanged = false
  for (const connector of await readConnectors(db, tenant)) {
    if (connector.name !== name && connector.location !== null) continue
    const settings = parseConnectorSettings(connector.settings)
    const dated_by = settings.effective ?? ''
    if (connector.dated_by === dated_by) continue
    const documents = await readConnectorDocuments(db, tenant, connector.name)
    for (const batch of batches(documents, DOCUMENTS_IN_MEMORY)) {
      if (await redate(workspace, db, tenant, batch, settings)) hasChanged = true
    }
    await db
      .updateTable('connectors')
      .set({ dated_by })
      .where('tenant', '=', tenant)
      .where('name', '=', connector.name)
      .execute()
  }
  if (!hasChanged) return
  await settleEditions(workspace, db, tenant, { mayRevive: false })
  await noteClock(workspace, db, tenant)
  await markIndexBehind(db, tenant, true)
}

async function redate(
  workspace: Workspace,
  db: Database,
  tenant: string,
  documents: readonly DocumentRow[],
  settings: ConnectorSettings,
): Promise<boolean> {
  const today = todayOf(workspace, await readTenant(db, tenant))
  const sourceKeys = documents.map((row) => row.source_key)
  const revisions = await db
    .selectFrom('revisions')
    .select(['id', 'metadata'])
    .where('tenant', '=', tenant)
    .where('source_key', 'in', sourceKeys)
    .execute()
  const days = new Map<string | null, string | null>(
    revisions.map(({ id, metadata }) => [id, effectiveDayOf(JSON.parse(metadata), settings)]),
  )
  const timelines = await readTimelines(db, tenant, sourceKeys)

  const changes: DocumentChange[] = []
  for (const before of documents) {
    const stored = timelines.get(before.source_key) ?? []
    const timeline = stored.map((row) =>
      row.cause === 'sync' ? { ...row, effective_day: days.get(row.revision_id) ?? null } : row,
    )
    const redated = timeline.filter((row, at) => row.effective_day !== stored[at]?.effective_day)
    const desired_day = days.get(before.desired_revision) ?? null
    if (redated.length === 0 && desired_day === before.desired_day) continue
    await upsert(db, 'activations', ['tenant', 'source_key', 'ordinal'], redated)
    const served = isLive(before) && inForce(timeline, today, before)
    changes.push({ before, after: { ...before, ...served, desired_day }, isHistoryChanged: true })
  }
  await commitChanges(db, changes)
  return changes.length > 0
}

import { readDocuments } from '../../catalog/documents.js'
import { upsert } from '../../catalog/rows.js'
import { readTenant } from '../../catalog/tenants.js'
import { readTimelines } from '../../catalog/timeline.js'
import type { Database } from '../../catalog/types.js'
import { commitChanges } from '../../documents/commit.js'
import { settleEditions } from '../../documents/editions/ranges.js'
import { followClock } from '../../documents/in-force/catch-up.js'
import { todayOf } from '../../documents/in-force/promote.js'
import { unique } from '../../support/collections.js'
import { CLOCK_SKEW_MS } from '../../support/time.js'
import type { Workspace } from '../../workspace/workspace.js'
import { type Finding, found } from './findings.js'

/** The times that belong to one document, and those of the tenant as a whole. */
const DOCUMENT_STAMPS = [
  ['activations', 'activated_at'],
  ['revisions', 'created_at'],
  ['documents', 'deleted_at'],
] as const
const TENANT_STAMPS = [
  ['connectors', 'synced_at'],
  ['history_horizons', 'complete_from'],
  ['removals', 'removed_at'],
  ['verified_answers', 'verified_at'],
  ['answer_log', 'asked_at'],
] as const

/** Times that a clock which ran ahead has left in the future. */
export async function inspectStamps(
  workspace: Workspace,
  db: Database,
  tenant: string,
): Promise<Finding[]> {
  const limit = Math.round(workspace.now()) + CLOCK_SKEW_MS
  const sourceKeys: string[][] = []
  for (const [table, column] of DOCUMENT_STAMPS) {
    const rows = await db
      .selectFrom(table)
      .select('source_key')
      .where('tenant', '=', tenant)
      .where(column, '>', limit)
      .execute()
    sourceKeys.push(rows.map((row) => row.source_key))
  }
  let others = 0
  for (const [table, column] of TENANT_STAMPS) {
    const { count } = await db
      .selectFrom(table)
      .select((row) => row.fn.countAll<number>().as('count'))
      .where('tenant', '=', tenant)
      .where(column, '>', limit)
      .executeTakeFirstOrThrow()
    others += count
  }
  const documents = await readDocuments(db, tenant, unique(sourceKeys.flat()))
  return documents
    .flatMap((row) =>
      found('FUTURE_STAMP', 1, { sourceKey: row.source_key, document: row.document_id }),
    )
    .concat(found('FUTURE_STAMP', others))
}

/** Sets each to the latest time that it can really have had: now, or that of the next activation. */
export async function repairStamps(
  workspace: Workspace,
  db: Database,
  tenant: string,
  sourceKeys: readonly string[],
): Promise<void> {
  const now = Math.round(workspace.now())
  for (const timeline of (await readTimelines(db, tenant, sourceKeys)).values()) {
    let latest = now
    const mended = timeline.toReversed().flatMap((row) => {
      latest = Math.min(latest, row.activated_at)
      return row.activated_at > now ? { ...row, activated_at: latest } : []
    })
    await upsert(db, 'activations', ['tenant', 'source_key', 'ordinal'], mended)
  }
  const changes = (await readDocuments(db, tenant, sourceKeys)).map((before) => ({
    before,
    after: { ...before, deleted_at: before.deleted_at && Math.min(before.deleted_at, now) },
    isHistoryChanged: true,
  }))
  await commitChanges(db, changes)

  const day = todayOf(workspace, await readTenant(db, tenant))
  for (const [table, column] of [['revisions', 'created_at'] as const, ...TENANT_STAMPS]) {
    await db
      .updateTable(table)
      .set({ [column]: now, ...(table === 'answer_log' && { day }) })
      .where('tenant', '=', tenant)
      .where(column, '>', now)
      .execute()
  }
  await followClock(workspace, db, tenant)
  await settleEditions(workspace, db, tenant, { mayRevive: false })
}

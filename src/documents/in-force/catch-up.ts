import { isLive } from '../../catalog/documents.js'
import type { TenantRow } from '../../catalog/tables.js'
import { readTenant } from '../../catalog/tenants.js'
import type { Database } from '../../catalog/types.js'
import { CLOCK_SKEW_MS } from '../../support/time.js'
import type { Workspace } from '../../workspace/workspace.js'
import { commitChanges } from '../commit.js'
import { settleEditions } from '../editions/ranges.js'
import { changesOnDay, isChangeDue, markIndexBehind, promoteDue, todayOf } from './promote.js'

function hasClockGoneBack(workspace: Workspace, tenant: TenantRow | undefined): boolean {
  return (tenant?.clock_ms ?? 0) > workspace.now() + CLOCK_SKEW_MS
}

/** Whether what is in force was decided for another day than today, earlier or later. */
export function isOutOfDate(workspace: Workspace, tenant: TenantRow | undefined): boolean {
  return isChangeDue(workspace, tenant) || hasClockGoneBack(workspace, tenant)
}

/** Puts today's revisions in force, whichever way the clock has moved. */
export async function followClock(
  workspace: Workspace,
  db: Database,
  tenant: string,
): Promise<void> {
  const row = await readTenant(db, tenant)
  if (hasClockGoneBack(workspace, row))
    await demoteEarly(workspace, db, tenant, todayOf(workspace, row))
  await promoteDue(workspace, db, tenant)
}

/** Follows the clock as a search would, and returns today. */
export async function catchUpWithToday(workspace: Workspace, tenant: string): Promise<string> {
  const row = await workspace.catalog.read((db) => readTenant(db, tenant))
  const today = todayOf(workspace, row)
  if (isOutOfDate(workspace, row)) {
    await workspace.catalog.write(tenant, (db) => followClock(workspace, db, tenant))
  }
  return today
}

/** After a clock that ran ahead is set back, makes what came into force too early wait again. */
async function demoteEarly(
  workspace: Workspace,
  db: Database,
  tenant: string,
  today: string,
): Promise<void> {
  const announced = db
    .selectFrom('activations')
    .select('source_key')
    .where('tenant', '=', tenant)
    .where('effective_day', '>', today)
  const rows = await db
    .selectFrom('documents')
    .selectAll()
    .where('tenant', '=', tenant)
    .where((row) =>
      row.or([
        row('source_key', 'in', announced),
        row('serves_from', '>', today),
        row('serves_until', '>', today),
      ]),
    )
    .execute()
  const changes = await changesOnDay(db, tenant, rows.filter(isLive), today)
  await commitChanges(db, changes)
  await settleEditions(workspace, db, tenant, { mayRevive: false })
  await db
    .updateTable('tenants')
    .set({ clock_ms: Math.round(workspace.now()) })
    .where('tenant', '=', tenant)
    .execute()
  // A process that died under that clock would otherwise hold its work until that time came.
  await db
    .updateTable('leases')
    .set({ expires_at: 0 })
    .where('tenant', '=', tenant)
    .where('expires_at', '>', Math.round(workspace.now()) + CLOCK_SKEW_MS)
    .execute()
  if (changes.length > 0) await markIndexBehind(db, tenant, true)
}

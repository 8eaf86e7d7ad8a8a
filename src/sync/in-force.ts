import { saveDocuments } from '../catalog/documents.js'
import { enqueue } from '../catalog/outbox.js'
import type { ActivationRow, DocumentRow, TenantRow } from '../catalog/tables.js'
import { readTenant, renewEpoch } from '../catalog/tenants.js'
import { dayOf, fromDay, readTimelines } from '../catalog/timeline.js'
import type { Database } from '../catalog/types.js'
import type { Workspace } from '../workspace/workspace.js'

function configuredTimeZone(
  { config: { timeZone } }: Workspace,
  tenant: string,
): string | undefined {
  if (typeof timeZone !== 'object') return timeZone
  return Object.hasOwn(timeZone, tenant) ? timeZone[tenant] : undefined
}

/** The tenant's calendar day. */
export function todayOf(workspace: Workspace, tenant: TenantRow | undefined): string {
  const timeZone = tenant && (configuredTimeZone(workspace, tenant.tenant) ?? tenant.time_zone)
  return dayOf(workspace.now(), timeZone ?? null)
}

export async function storeTimeZone(
  workspace: Workspace,
  db: Database,
  tenant: string,
): Promise<void> {
  const time_zone = configuredTimeZone(workspace, tenant)
  if (!time_zone) return
  await db.updateTable('tenants').set({ time_zone }).where('tenant', '=', tenant).execute()
}

/** Which revision a timeline serves on a day, and when that next changes. */
export function inForce(
  timeline: readonly ActivationRow[],
  today: string,
): Pick<DocumentRow, 'active_revision' | 'next_change_day'> {
  const standing = fromDay(timeline, today)
  const coming = standing.find(({ effective_day }) => (effective_day ?? today) > today)
  return {
    active_revision: standing[0]?.revision_id ?? null,
    next_change_day: coming?.effective_day ?? null,
  }
}

export async function noteNextChange(db: Database, tenant: string): Promise<void> {
  const next = await db
    .selectFrom('documents')
    .select('next_change_day')
    .where('tenant', '=', tenant)
    .where('next_change_day', 'is not', null)
    .orderBy('next_change_day')
    .limit(1)
    .executeTakeFirst()
  await db
    .updateTable('tenants')
    .set({ next_change_day: next?.next_change_day ?? null })
    .where('tenant', '=', tenant)
    .execute()
}

export function isChangeDue(workspace: Workspace, tenant: TenantRow | undefined): boolean {
  return Boolean(tenant?.next_change_day && tenant.next_change_day <= todayOf(workspace, tenant))
}

/** Announced revisions are in the index already, so the first request of their day promotes them. */
export async function promoteDue(
  workspace: Workspace,
  db: Database,
  tenant: string,
): Promise<void> {
  const row = await readTenant(db, tenant)
  if (!isChangeDue(workspace, row)) return
  const today = todayOf(workspace, row)
  const due = await db
    .selectFrom('documents')
    .selectAll()
    .where('tenant', '=', tenant)
    .where('next_change_day', '<=', today)
    .execute()
  const sourceKeys = due.map((document) => document.source_key)
  const timelines = await readTimelines(db, tenant, sourceKeys)
  await saveDocuments(
    db,
    due.map((document) => ({
      ...document,
      ...inForce(timelines.get(document.source_key) ?? [], today),
    })),
  )
  await enqueue(db, tenant, sourceKeys, { background: true })
  await noteNextChange(db, tenant)
  await renewEpoch(db, tenant)
}

import type { ActivationRow, DocumentRow, TenantRow } from '../../catalog/tables.js'
import { readTenant } from '../../catalog/tenants.js'
import { dayOf, fromDay, readTimelines } from '../../catalog/timeline.js'
import type { Database } from '../../catalog/types.js'
import type { Workspace } from '../../workspace/workspace.js'
import type { DocumentChange } from '../commit.js'
import { commitChanges, noteNextChange } from '../commit.js'
import { earliest } from './periods.js'

function configuredTimeZone(
  { config: { timeZone } }: Workspace,
  tenant: string,
): string | undefined {
  if (typeof timeZone !== 'object') return timeZone
  return Object.hasOwn(timeZone, tenant) ? timeZone[tenant] : undefined
}

/** Null for the machine's. */
export function timeZoneOf(workspace: Workspace, tenant: TenantRow | undefined): string | null {
  return tenant ? (configuredTimeZone(workspace, tenant.tenant) ?? tenant.time_zone) : null
}

/** The tenant's calendar day. */
export function todayOf(workspace: Workspace, tenant: TenantRow | undefined): string {
  return dayOf(workspace.now(), timeZoneOf(workspace, tenant))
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
  { serves_from, serves_until }: Pick<DocumentRow, 'serves_from' | 'serves_until'>,
): Pick<DocumentRow, 'active_revision' | 'active_ordinal' | 'next_change_day'> {
  const activations = fromDay(timeline, today)
  const [active] = activations
  const nothing = { active_revision: null, active_ordinal: null, next_change_day: null }
  if (!active || (serves_until !== null && serves_until <= today)) return nothing
  if (serves_from !== null && serves_from > today)
    return { ...nothing, next_change_day: serves_from }
  const coming = activations.find(({ effective_day }) => (effective_day ?? today) > today)
  return {
    active_revision: active.revision_id,
    active_ordinal: active.ordinal,
    next_change_day: earliest([coming?.effective_day, serves_until]),
  }
}

/** The changes that put in force what each of these documents serves on a day. */
export async function changesOnDay(
  db: Database,
  tenant: string,
  documents: readonly DocumentRow[],
  day: string,
): Promise<DocumentChange[]> {
  const sourceKeys = documents.map((row) => row.source_key)
  const timelines = await readTimelines(db, tenant, sourceKeys)
  return documents.map((before) => ({
    before,
    after: { ...before, ...inForce(timelines.get(before.source_key) ?? [], day, before) },
  }))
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
  const changes = await changesOnDay(db, tenant, due, today)
  await commitChanges(db, changes, { indexed: 'all' })
  await noteClock(workspace, db, tenant)
  // In a catalog from the first release, the day may belong to a document that was since deleted.
  if (due.length === 0) await noteNextChange(db, tenant)
}

/** Belongs in every transaction that decides by the clock what is in force. */
export async function noteClock(workspace: Workspace, db: Database, tenant: string): Promise<void> {
  const clock_ms = Math.round(workspace.now())
  await db
    .updateTable('tenants')
    .set({ clock_ms })
    .where('tenant', '=', tenant)
    .where((row) => row.or([row('clock_ms', 'is', null), row('clock_ms', '<', clock_ms)]))
    .execute()
}

export async function markIndexBehind(
  db: Database,
  tenant: string,
  isBehind: boolean,
): Promise<void> {
  await db
    .updateTable('tenants')
    .set({ is_index_behind: isBehind ? 1 : 0 })
    .where('tenant', '=', tenant)
    .execute()
}

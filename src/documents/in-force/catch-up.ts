import { readTenant } from '../../catalog/tenants.js'
import type { Workspace } from '../../workspace/workspace.js'
import { isChangeDue, promoteDue, todayOf } from './promote.js'

/** Lets the revisions whose day has come take over, as a search would, and returns that day. */
export async function catchUpWithToday(workspace: Workspace, tenant: string): Promise<string> {
  const row = await workspace.catalog.read((db) => readTenant(db, tenant))
  const today = todayOf(workspace, row)
  if (isChangeDue(workspace, row)) {
    await workspace.catalog.write(tenant, (db) => promoteDue(workspace, db, tenant))
  }
  return today
}

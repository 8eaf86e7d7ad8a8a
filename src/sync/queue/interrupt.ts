import type { Database } from '../../catalog/types.js'
import type { Workspace } from '../../workspace/workspace.js'
import { RECHECK_DELAY_MS, reapLeases } from './leases.js'

/**
 * Ends the leases on some documents or on a generation, so that their holders commit nothing more.
 * Returns the time until which an index write of theirs may still land, or null if none can.
 */
export async function interruptWork(
  workspace: Workspace,
  db: Database,
  tenant: string,
  column: 'source_key' | 'generation',
  values: readonly string[],
): Promise<number | null> {
  const rows = await db
    .selectFrom('outbox')
    .select(['lease', 'recheck_at'])
    .distinct()
    .where('tenant', '=', tenant)
    .where(column, 'in', values)
    .execute()
  const leases = rows.flatMap(({ lease }) => lease ?? [])
  await db
    .updateTable('leases')
    .set({ expires_at: 0 })
    .where('tenant', '=', tenant)
    .where('id', 'in', leases)
    .execute()
  await reapLeases(workspace, db, tenant)
  const now = workspace.now()
  const mayLand = rows.some(({ lease, recheck_at }) => lease !== null || (recheck_at ?? 0) > now)
  return mayLand ? now + RECHECK_DELAY_MS : null
}

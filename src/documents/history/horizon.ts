import { upsert } from '../../catalog/rows.js'
import type { Database } from '../../catalog/types.js'

/** The time before which retention has left the tenant's history incomplete; null if it is whole. */
export async function readHistoryHorizon(db: Database, tenant: string): Promise<number | null> {
  const row = await db
    .selectFrom('history_horizons')
    .select('complete_from')
    .where('tenant', '=', tenant)
    .executeTakeFirst()
  return row?.complete_from ?? null
}

/** Belongs in the transaction that drops the history. */
export async function raiseHistoryHorizon(
  db: Database,
  tenant: string,
  timeMs: number,
): Promise<void> {
  const complete_from = Math.max(timeMs, (await readHistoryHorizon(db, tenant)) ?? timeMs)
  await upsert(db, 'history_horizons', ['tenant'], [{ tenant, complete_from }])
}

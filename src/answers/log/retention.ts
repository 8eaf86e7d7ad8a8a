import type { Database } from '../../catalog/types.js'
import { DAY_MS } from '../../support/time.js'
import type { Workspace } from '../../workspace/workspace.js'

export const REMOVED_PER_COMMIT = 5_000

/** Answers that were logged before this time are past their retention. */
export function oldestKept(workspace: Workspace): number {
  return Math.round(workspace.now() - workspace.config.answers.log.days * DAY_MS)
}

/** Removes one commit's worth, and returns how many that were. */
export async function removeExpired(db: Database, tenant: string, oldest: number): Promise<number> {
  const expired = db
    .selectFrom('answer_log')
    .select('id')
    .where('tenant', '=', tenant)
    .where('asked_at', '<', oldest)
    .limit(REMOVED_PER_COMMIT)
  const removed = await db
    .deleteFrom('answer_log')
    .where('tenant', '=', tenant)
    .where('id', 'in', expired)
    .returning('id')
    .execute()
  return removed.length
}

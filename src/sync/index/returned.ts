import { markIndexBehind } from '../../documents/in-force/promote.js'
import type { Workspace } from '../../workspace/workspace.js'
import { drain, pendingIn } from '../queue/drain.js'

/**
 * Indexes the revisions that came back into force when the clock went back or their dates changed.
 * A search does this, since no sync may be coming. Such a document always has a later revision
 * waiting, so `next_change_day` picks them out and the search leaves the rest of the queue alone.
 */
export async function indexReturned(
  workspace: Workspace,
  tenant: string,
  signal: AbortSignal | undefined,
): Promise<void> {
  const { catalog } = workspace
  const rows = await catalog.read((db) =>
    db
      .selectFrom('documents')
      .select('source_key')
      .where('tenant', '=', tenant)
      .where('next_change_day', 'is not', null)
      .execute(),
  )
  const sourceKeys = rows.map((row) => row.source_key)
  // A search does not wait for what another process holds. The next one looks again.
  await drain(workspace, { tenant, sourceKeys }, { wait: false, signal })
  await catalog.write(tenant, async (db) => {
    const { outbox } = await pendingIn(db, { tenant, sourceKeys })
    if (!outbox) await markIndexBehind(db, tenant, false)
  })
}

import { sql } from 'kysely'
import type { Workspace } from '../workspace/workspace.js'

/**
 * Brings documents that were pushed under format 1 up to date, which closes those that restrict
 * their readers in other words. Synced documents wait for their next sync. Pushed ones may never
 * see one, so this runs whenever a catalog is opened, and normally finds nothing.
 */
export async function upgradePushes({ catalog }: Workspace): Promise<void> {
  const connectors = await catalog.read((db) =>
    db
      .selectFrom('connectors')
      .select(['tenant', 'name'])
      .where('location', 'is', null)
      .where(({ exists, selectFrom }) =>
        exists(
          selectFrom('document_access as access')
            .select('access.source_key')
            .whereRef('access.tenant', '=', 'connectors.tenant')
            .whereRef('access.connector', '=', 'connectors.name')
            // A partial index is used only where the query repeats its condition.
            .where('access.state', '!=', sql.lit('accepted'))
            .where('access.state', '=', 'legacy'),
        ),
      )
      .execute(),
  )
  for (const { tenant, name } of connectors) {
    const { upgradeSome } = await import('./widening/upgrade.js')
    while (await catalog.write(tenant, (db) => upgradeSome(db, tenant, name)));
  }
}

import { sql } from 'kysely'
import { readTableNames } from '../../catalog/introspect.js'
import type { Store } from '../../catalog/types.js'
import { JeongbonError } from '../../support/errors.js'
import { openPool, postgresError } from '../../support/postgres.js'
import type { Workspace } from '../../workspace/workspace.js'

const READERS_WAIT_MS_MAX = 60_000
const READERS_POLL_MS = 50

/** SQLite's file is written anew, with nothing that was deleted. PostgreSQL only frees the space. */
export async function compactCatalog(
  workspace: Workspace,
  signal: AbortSignal | undefined,
): Promise<void> {
  const { catalog, config, context } = workspace
  if (!config.catalog) {
    await catalog.maintain((db) => sql`vacuum`.execute(db))
    return emptyLog(workspace, catalog, signal)
  }
  const tables = await readTableNames()
  const patient = await openPool(config.catalog, context, { connectionsMax: 1, timeoutMs: 0 })
  try {
    await patient.query(`vacuum (analyze, index_cleanup on) ${tables.join(', ')}`)
  } catch (error) {
    throw postgresError(error, config.catalog, 'CATALOG')
  } finally {
    await patient.end()
  }
}

/** Moves SQLite's write-ahead log into the file and empties it, once no reader needs it. */
export async function emptyLog(
  { dependencies }: Workspace,
  store: Store,
  signal: AbortSignal | undefined,
): Promise<void> {
  for (let waitedMs = 0; waitedMs < READERS_WAIT_MS_MAX; waitedMs += 2 * READERS_POLL_MS) {
    const { rows } = await store.maintain((db) =>
      sql<{ busy: number }>`pragma wal_checkpoint(truncate)`.execute(db),
    )
    if (!rows[0]?.busy) return
    await dependencies.pause(READERS_POLL_MS, signal)
  }
  throw new JeongbonError('CATALOG_BUSY', "Another process keeps reading the catalog's log.", {
    hint: 'Let it finish, then run the command again.',
    retryable: true,
  })
}

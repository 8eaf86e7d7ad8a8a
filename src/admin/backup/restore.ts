import { sql } from 'kysely'
import { readTableNames } from '../../catalog/introspect.js'
import type { GenerationRow } from '../../catalog/tables.js'
import type { Database, Store } from '../../catalog/types.js'
import { indexesOf } from '../../generations/indexes.js'
import { refill } from '../../generations/refill.js'
import { UsageError } from '../../support/errors.js'
import { publishServing } from '../../sync/index/publish-alias.js'
import { drain } from '../../sync/queue/drain.js'
import { readFailures, type SyncFailure } from '../../sync/report.js'
import { readGenerations } from '../../workspace/generations.js'
import type { Workspace } from '../../workspace/workspace.js'
import { copyTables, countRows } from './tables.js'

export interface RestoreOptions {
  /** Discards all that the catalog holds now. Without it, only an empty one is filled. */
  readonly replace?: boolean | undefined
  readonly signal?: AbortSignal | undefined
}

export interface RestoreReport {
  readonly tenants: readonly string[]
  readonly documents: number
  /** Texts sent to the model: none, unless the source had work that was unfinished. */
  readonly embedded: number
  readonly failures: readonly SyncFailure[]
}

/**
 * Makes the workspace's catalog a copy of another in one transaction, then fills its indexes from
 * the stored vectors. It keeps its own id, so it never writes to the other's indexes or cache.
 */
export async function restoreFrom(
  workspace: Workspace,
  source: Store,
  { replace = false, signal }: RestoreOptions,
): Promise<RestoreReport> {
  const { catalog } = workspace
  const { discarded, tenants, documents } = await source.read((from) =>
    catalog.write(null, async (db) => {
      const discarded = await makeRoom(workspace, db, replace)
      await copyTables(workspace, { db: from, dialect: source.dialect }, db, signal)
      const tenants = await takeOwnership(workspace, db)
      return { discarded, tenants, documents: await countRows(db, 'documents') }
    }),
  )
  await workspace.dependencies.crashPoint('restore:copied')
  for (const generation of discarded) {
    for (const index of await indexesOf(workspace.openGeneration(generation)))
      await index.drop(signal)
  }

  let [embedded, failures]: [number, SyncFailure[]] = [0, []]
  for (const tenant of tenants) {
    // A worker may have filled part of an index before it was dropped.
    if (discarded.length > 0) await catalog.write(tenant, (db) => refillAll(workspace, db, tenant))
    embedded += (await drain(workspace, { tenant }, { wait: true, signal })).embedded
    failures = failures.concat(await catalog.read((db) => readFailures(db, { tenant })))
    await publishServing(workspace, tenant, signal)
  }
  return { tenants, documents, embedded, failures }
}

/** Returns the generations that were discarded. */
async function makeRoom(
  { catalog }: Workspace,
  db: Database,
  replace: boolean,
): Promise<GenerationRow[]> {
  const tables = (await readTableNames()).map(sql.table)
  const isPostgres = catalog.dialect === 'postgres'
  if (isPostgres) await sql`lock table ${sql.join(tables)} in exclusive mode`.execute(db)
  if ((await countRows(db, 'tenants')) === 0) return []
  if (!replace) {
    throw new UsageError('CATALOG_NOT_EMPTY', 'The catalog to be filled is not empty.', {
      hint: 'Use a new data folder or database, or discard all that it holds with --replace.',
    })
  }
  const generations = await db.selectFrom('generations').selectAll().execute()
  if (isPostgres) await sql`truncate ${sql.join(tables)}`.execute(db)
  else for (const table of tables.reverse()) await sql`delete from ${table}`.execute(db)
  return generations
}

/** No process holds the copy's leases, and no cached answer may be taken for one of its own. */
async function takeOwnership(workspace: Workspace, db: Database): Promise<string[]> {
  await db.updateTable('leases').set({ expires_at: 0 }).execute()
  const rows = await db.selectFrom('tenants').select('tenant').orderBy('tenant').execute()
  if (workspace.catalog.dialect === 'postgres') {
    await sql`analyze ${sql.join((await readTableNames()).map(sql.table))}`.execute(db)
  }
  for (const { tenant } of rows) await refillAll(workspace, db, tenant)
  return rows.map(({ tenant }) => tenant)
}

async function refillAll(workspace: Workspace, db: Database, tenant: string): Promise<void> {
  for (const generation of await readGenerations(db, tenant)) {
    await refill(workspace, db, generation)
  }
}

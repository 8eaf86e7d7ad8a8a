import { UNTRIED } from '../../catalog/outbox.js'
import { upsert } from '../../catalog/rows.js'
import type { OutboxRow, Stage } from '../../catalog/tables.js'
import { readTenant } from '../../catalog/tenants.js'
import type { Database } from '../../catalog/types.js'
import { ingestionKeyOf } from '../../identity/ids.js'
import { groupBy, keyBy, unique } from '../../support/collections.js'
import { faultOf } from '../../support/errors.js'
import { RECHECK_DELAY_MS } from '../queue/leases.js'
import { type Failure, failedColumns } from '../queue/queues.js'
import { activate } from './activation.js'
import type { Batch } from './batch.js'
import type { OutboxClaim } from './claim-outbox.js'
import type { ExpectedRevision } from './expected.js'

const STAGE_BEFORE: Partial<Record<Stage, Stage>> = {
  EMBEDDED: 'CHUNKED',
  INDEXED: 'EMBEDDED',
  VERIFIED: 'INDEXED',
}

/**
 * Ends a batch in one transaction: activates the verified revisions, records the failures and
 * releases the lease.
 *
 * Every change to a document raises the version of its outbox row. If a document was edited again
 * while we indexed it, the version differs from the one that we leased, and what we verified is out
 * of date. That row stays pending, and nothing is activated for it.
 *
 * A row with a write that failed is checked again later, since a request that timed out can still
 * reach the index after a newer one.
 */
export async function commitBatch(
  db: Database,
  batch: Batch,
  claim: OutboxClaim,
  failures: ReadonlyMap<string, Failure>,
  unconfirmedWrites: ReadonlySet<string>,
): Promise<{ activated: number }> {
  const { workspace, generation, lease } = batch
  const { tenant } = generation
  await lease.assertHeld(db)
  const versions = new Map(claim.rows.map((row) => [row.source_key, row.version]))
  const leased = await db
    .selectFrom('outbox')
    .selectAll()
    .where('tenant', '=', tenant)
    .where('lease', '=', lease.id)
    .execute()
  const current = keyBy(
    leased.filter((row) => row.version === versions.get(row.source_key)),
    (row) => row.source_key,
  )

  const sleeping: OutboxRow[] = []
  const finished: string[] = []
  for (const row of leased) {
    const failure = failures.get(row.source_key)
    const mayLand = unconfirmedWrites.has(row.source_key)
    const recheck_at = mayLand ? workspace.now() + RECHECK_DELAY_MS : row.recheck_at
    if (!current.has(row.source_key)) {
      sleeping.push({ ...row, recheck_at })
    } else if (failure) {
      sleeping.push({
        ...row,
        recheck_at,
        ...failedColumns(failure, row.attempts, workspace.now()),
      })
    } else if (recheck_at !== null && recheck_at > claim.claimedAt) {
      sleeping.push({
        ...row,
        ...UNTRIED,
        state: 'recheck',
        not_before: recheck_at,
        recheck_at,
        queued_at: null,
      })
    } else finished.push(row.source_key)
  }
  await upsert(db, 'outbox', ['tenant', 'source_key', 'generation'], sleeping)
  await db
    .deleteFrom('outbox')
    .where('tenant', '=', tenant)
    .where('source_key', 'in', finished)
    .where('generation', '=', generation.id)
    .execute()

  const tenantRow = await readTenant(db, tenant)
  const isServing = tenantRow?.serving_generation === generation.id
  const expected = claim.expected.filter(({ document }) => current.has(document.source_key))
  await recordRuns(db, batch, expected, failures, isServing)
  const verified = expected
    .filter(({ isStaged, document }) => isServing && isStaged && !failures.has(document.source_key))
    .map(({ document }) => document.source_key)
  await activate(workspace, db, tenant, unique(verified))
  await lease.release(db)
  return { activated: verified.length }
}

async function recordRuns(
  db: Database,
  { workspace, generation: { tenant, id: generation } }: Batch,
  expected: readonly ExpectedRevision[],
  failures: ReadonlyMap<string, Failure>,
  isServing: boolean,
): Promise<void> {
  const runs = expected.map(({ document: { source_key }, revision, isStaged }) => {
    const run = ingestionKeyOf(tenant, source_key, revision.id, generation)
    const failure = failures.get(source_key)
    const stage = failure?.stage ?? (isServing ? 'ACTIVE' : 'VERIFIED')
    if (isStaged) {
      const ids = { run, sourceKey: source_key, revision: revision.id, generation }
      const code = failure && faultOf(failure.error).code
      workspace.dependencies.record({ kind: 'run', ...ids, stage, ...(code && { code }) })
    }
    return { run, reached: failure ? STAGE_BEFORE[stage] : stage }
  })
  for (const [stage, group] of groupBy(runs, ({ reached }) => reached)) {
    if (!stage) continue
    await db
      .updateTable('runs')
      .set({ stage, updated_at: workspace.now() })
      .where('tenant', '=', tenant)
      .where(
        'id',
        'in',
        group.map(({ run }) => run),
      )
      .where('stage', '!=', 'ACTIVE')
      .execute()
  }
}

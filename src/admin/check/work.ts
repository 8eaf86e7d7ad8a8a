import { sql } from 'kysely'
import type { Database } from '../../catalog/types.js'
import { readRetirements } from '../../generations/retire.js'
import { sha256 } from '../../identity/hash.js'
import { unique } from '../../support/collections.js'
import { isAbandoned } from '../../sync/queue/leases.js'
import type { Queue } from '../../sync/queue/queues.js'
import type { Workspace } from '../../workspace/workspace.js'
import { readPurges } from '../erase/record.js'
import { type Finding, found } from './findings.js'

/** Work that was begun, and that nobody is finishing. Failed runs are left to `jeongbon runs`. */
export async function inspectWork(
  workspace: Workspace,
  db: Database,
  tenant: string,
): Promise<Finding[]> {
  const leases = await db.selectFrom('leases').selectAll().where('tenant', '=', tenant).execute()
  const live = new Set(leases.filter((row) => !isAbandoned(workspace, row)).map(({ id }) => id))
  const work = [await readWork(db, tenant, 'intake'), await readWork(db, tenant, 'outbox')]
  const progress = sha256(JSON.stringify(work))
  const findings = work.flat().flatMap(({ lease, sourceKey, document }) => {
    if (lease) return found('RUN_STUCK', Number(!live.has(lease)), { sourceKey, document })
    return found('RUN_UNFINISHED', Number(live.size === 0), { sourceKey, document, progress })
  })

  const forgotten = await db
    .selectFrom('documents')
    .select(['source_key as sourceKey', 'document_id as document'])
    .where('tenant', '=', tenant)
    .where('staged', '=', 1)
    .where(
      sql<boolean>`not exists (select 1 from outbox where outbox.tenant = documents.tenant
        and outbox.source_key = documents.source_key
        and generation = (select serving_generation from tenants where tenant = ${tenant}))`,
    )
    .execute()
  const isDue = ({ recheck_at }: { recheck_at: number | null }): boolean =>
    (recheck_at ?? 0) <= workspace.now()
  const purges = (await readPurges(db, tenant)).filter((row) => !row.verified_at || isDue(row))
  return [
    ...findings,
    ...forgotten.flatMap((place) => found('RUN_UNFINISHED', 1, place)),
    ...found('PURGE_UNFINISHED', unique(purges.map((row) => row.lineage)).length),
    ...found('RETIREMENT_UNFINISHED', (await readRetirements(db, tenant)).filter(isDue).length),
  ]
}

function readWork(db: Database, tenant: string, queue: Queue) {
  return db
    .selectFrom(`${queue} as work` as 'outbox as work')
    .innerJoin('documents', (join) =>
      join
        .on('documents.tenant', '=', tenant)
        .onRef('documents.source_key', '=', 'work.source_key'),
    )
    .select(['work.source_key as sourceKey', 'document_id as document'])
    .select(['lease', 'seen_sequence', 'staged'])
    .where('work.tenant', '=', tenant)
    .where((row) => row.or([row('state', '=', 'pending'), row('lease', 'is not', null)]))
    .orderBy('work.source_key')
    .execute()
}

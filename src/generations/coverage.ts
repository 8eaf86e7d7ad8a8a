import { sql } from 'kysely'
import type { GenerationRow } from '../catalog/tables.js'
import type { Database } from '../catalog/types.js'

interface Coverage {
  /** The tenant's active documents. */
  readonly total: number
  /** Those whose active revision the generation's index is known to hold. */
  readonly covered: number
  readonly chunks: number
}

/** The documents that serve or wait for their day, each with its verified run, if it has one. */
export function activeRuns(db: Database, { tenant, id }: GenerationRow) {
  return db
    .selectFrom('documents')
    .leftJoin('runs', (join) =>
      join
        .onRef('runs.tenant', '=', 'documents.tenant')
        .on('runs.revision_id', '=', sql<string>`coalesce(active_revision, published_revision)`)
        .on('runs.generation', '=', id)
        .on('runs.stage', 'in', ['VERIFIED', 'ACTIVE']),
    )
    .where('documents.tenant', '=', tenant)
    .where(sql`coalesce(active_revision, next_change_day)`, 'is not', null)
}

/**
 * Background work on a verified document only retires passages, and a staged revision that cannot
 * be embedded leaves the active one in the index, so neither counts against it.
 */
export async function readCoverage(db: Database, generation: GenerationRow): Promise<Coverage> {
  const waiting = db
    .selectFrom('outbox')
    .select('source_key')
    .where('tenant', '=', generation.tenant)
    .where('state', 'in', ['pending', 'failed'])
    .where('generation', '=', generation.id)
  const isBehind = sql<boolean>`exists (select 1 from outbox where outbox.tenant = documents.tenant
    and outbox.source_key = documents.source_key and outbox.generation = ${generation.id}
    and state in ('pending', 'failed')
    and not (state = 'failed' and staged = 1 and failed_stage in ('CHUNKED', 'EMBEDDED')))`
  const verified = sql<number>`count(runs.stage)`.as('verified')
  const all = await activeRuns(db, generation)
    .select([
      sql<number>`count(*)`.as('total'),
      verified,
      sql<number>`coalesce(sum(chunk_count), 0)`.as('chunks'),
    ])
    .executeTakeFirstOrThrow()
  // Counted apart, so that the count of all reads an index and no document.
  const behind = await activeRuns(db, generation)
    .select(verified)
    .where('documents.source_key', 'in', waiting)
    .where(isBehind)
    .executeTakeFirstOrThrow()
  return { total: all.total, covered: all.verified - behind.verified, chunks: all.chunks }
}

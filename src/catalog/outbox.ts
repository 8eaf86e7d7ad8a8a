import { sql } from 'kysely'
import type { Database } from './types.js'

/** The columns of a work row that nobody has tried yet. */
export const UNTRIED = {
  state: 'pending',
  attempts: 0,
  not_before: null,
  failed_stage: null,
  error_code: null,
  error_message: null,
} as const

export interface EnqueueOptions {
  /** Every retained generation, unless one is named. */
  readonly generation?: string
  /** No sync waits for it, and a row that is there already stays as it is. */
  readonly background?: boolean
}

/**
 * Queues index work for these documents, or for all. It belongs in the transaction that changes
 * them. It raises the row's version, which stops a worker that is still indexing the earlier state
 * from activating it.
 */
export async function enqueue(
  db: Database,
  tenant: string,
  sourceKeys: readonly string[] | 'all',
  { generation, background = false }: EnqueueOptions = {},
): Promise<void> {
  if (sourceKeys.length === 0) return
  let rows = db
    .selectFrom('documents')
    .innerJoin('generations', 'generations.tenant', 'documents.tenant')
    .select([
      'documents.tenant',
      'documents.source_key',
      'documents.connector',
      'generations.id',
      sql.lit(background ? 'background' : 'pending').as('state'),
      sql.lit(0).as('attempts'),
      sql.lit(1).as('version'),
      sql`cast(${background ? null : Date.now()} as bigint)`.as('queued_at'),
    ])
    .where('documents.tenant', '=', tenant)
  if (sourceKeys !== 'all') rows = rows.where('documents.source_key', 'in', sourceKeys)
  if (generation) rows = rows.where('generations.id', '=', generation)

  await db
    .insertInto('outbox')
    .columns([
      'tenant',
      'source_key',
      'connector',
      'generation',
      'state',
      'attempts',
      'version',
      'queued_at',
    ])
    .expression(rows)
    .onConflict((conflict) =>
      background
        ? conflict.doNothing()
        : conflict.columns(['tenant', 'source_key', 'generation']).doUpdateSet({
            ...UNTRIED,
            version: sql`outbox.version + 1`,
            queued_at: sql`coalesce(case when outbox.state = 'pending' then outbox.queued_at end, excluded.queued_at)`,
          }),
    )
    .execute()
}

/** Whether the generation's index is still catching up. Failed and background work does not count. */
export async function isIndexBusy(
  db: Database,
  tenant: string,
  generation: string,
): Promise<boolean> {
  const row = await db
    .selectFrom('outbox')
    .select('source_key')
    .where('tenant', '=', tenant)
    .where('state', '=', 'pending')
    .where('generation', '=', generation)
    .limit(1)
    .executeTakeFirst()
  return row !== undefined
}

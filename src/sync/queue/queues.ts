import type { Expression, ExpressionBuilder, SqlBool } from 'kysely'
import type { Stage, Tables, WorkRow } from '../../catalog/tables.js'
import type { Database } from '../../catalog/types.js'
import { faultOf, JeongbonError } from '../../support/errors.js'

const FIRST_BACKOFF_MS = 5_000
const BACKOFF_MS_MAX = 3_600_000

export type Queue = 'intake' | 'outbox'

/** Whose work rows are meant: a tenant's, or those of one connector or of some documents. */
export interface WorkScope {
  readonly tenant: string
  readonly connector?: string | undefined
  readonly sourceKeys?: readonly string[] | undefined
}

export function inScope<Q extends Queue>({ tenant, connector, sourceKeys }: WorkScope) {
  return (builder: ExpressionBuilder<Tables, Q>): Expression<SqlBool> => {
    const row = builder as unknown as ExpressionBuilder<Tables, Queue>
    return row.and([
      row('tenant', '=', tenant),
      ...(connector === undefined ? [] : [row('connector', '=', connector)]),
      ...(sourceKeys === undefined ? [] : [row('source_key', 'in', sourceKeys)]),
    ])
  }
}

export interface Failure {
  /** The stage that could not be reached. */
  readonly stage: Stage
  readonly error: unknown
}

export type FailedColumns = Pick<
  WorkRow,
  'state' | 'attempts' | 'not_before' | 'failed_stage' | 'error_code' | 'error_message'
>

/** A retryable failure backs off twice as long each time. Any other waits for a manual sync. */
export function failedColumns(
  { stage, error }: Failure,
  earlierAttempts: number,
  nowMs: number,
): FailedColumns {
  const { code, message } = faultOf(error)
  const backoffMs = Math.min(BACKOFF_MS_MAX, FIRST_BACKOFF_MS * 2 ** earlierAttempts)
  return {
    state: 'failed',
    attempts: earlierAttempts + 1,
    not_before: error instanceof JeongbonError && error.retryable ? nowMs + backoffMs : null,
    failed_stage: stage,
    error_code: code,
    error_message: message.replaceAll('\0', '').toWellFormed(),
  }
}

/** Makes sleeping rows pending again: those due by a time, or all, as when a person asks. */
export async function wake(db: Database, scope: WorkScope, dueBy: number | 'all'): Promise<number> {
  let intake = db
    .updateTable('intake')
    .set({ state: 'pending' })
    .where(inScope(scope))
    .where('state', '=', 'failed')
    .where('job', 'is not', null)
  let outbox = db
    .updateTable('outbox')
    .set({ state: 'pending' })
    .where(inScope(scope))
    .where('state', 'in', ['failed', 'recheck'])
  if (dueBy !== 'all') {
    intake = intake.where('not_before', '<=', dueBy)
    outbox = outbox.where('not_before', '<=', dueBy)
  }
  const results = [await intake.executeTakeFirst(), await outbox.executeTakeFirst()]
  return results.reduce((sum, { numUpdatedRows }) => sum + Number(numUpdatedRows), 0)
}

/** An error that is not about one document ends the whole call. */
export function throwIfFatal(error: unknown, signal: AbortSignal | undefined): void {
  signal?.throwIfAborted()
  if (error instanceof JeongbonError && /^(?:CATALOG_|DISK_FULL|LEASE_LOST)/.test(error.code)) {
    throw error
  }
}

/** Those of these documents whose latest bytes wait to be parsed, or have failed to be. */
export async function readUnparsed(
  db: Database,
  tenant: string,
  sourceKeys: readonly string[],
): Promise<Set<string>> {
  const rows = await db
    .selectFrom('intake')
    .select('source_key')
    .where('tenant', '=', tenant)
    .where('source_key', 'in', sourceKeys)
    .execute()
  return new Set(rows.map((row) => row.source_key))
}

import { sql } from 'kysely'
import type { Database } from '../../catalog/types.js'
import { isoTime } from '../../support/time.js'

const HOUR_MS = 3_600_000

/** Texts that were sent to the model in one hour, and those that had a stored vector. */
export interface EmbeddingCounts {
  readonly hour: string
  readonly made: number
  readonly spared: number
}

export async function logEmbeddings(
  db: Database,
  tenant: string,
  now: number,
  { made, spared }: Omit<EmbeddingCounts, 'hour'>,
): Promise<void> {
  if (made + spared === 0) return
  await db
    .insertInto('embedding_log')
    .values({ tenant, started_at: Math.floor(now / HOUR_MS) * HOUR_MS, made, spared })
    .onConflict((conflict) =>
      conflict.columns(['tenant', 'started_at']).doUpdateSet({
        made: sql`embedding_log.made + excluded.made`,
        spared: sql`embedding_log.spared + excluded.spared`,
      }),
    )
    .execute()
}

export async function readEmbeddingLog(
  db: Database,
  tenant: string,
  since: number,
): Promise<EmbeddingCounts[]> {
  const rows = await db
    .selectFrom('embedding_log')
    .selectAll()
    .where('tenant', '=', tenant)
    .where('started_at', '>', Math.round(since) - HOUR_MS)
    .orderBy('started_at')
    .execute()
  return rows.map(({ started_at, made, spared }) => ({ hour: isoTime(started_at), made, spared }))
}

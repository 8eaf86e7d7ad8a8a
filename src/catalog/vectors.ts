import { sql } from 'kysely'
import { vectorFromBytes } from '../support/vectors.js'
import type { GenerationRow } from './tables.js'
import type { Database } from './types.js'

type Space = Pick<GenerationRow, 'tenant' | 'embedder' | 'dimensions'>

/** A vector of the wrong length is as good as none, and is made again. */
function usable(db: Database, { tenant, embedder, dimensions }: Space) {
  const query = db
    .selectFrom('vectors')
    .where('tenant', '=', tenant)
    .where('embedder', '=', embedder)
  if (!dimensions) return query
  return query.where(sql`length(vector)`, '=', dimensions * Float32Array.BYTES_PER_ELEMENT)
}

export async function readMissingVectors(
  db: Database,
  space: Space,
  inputHashes: readonly string[],
): Promise<string[]> {
  const rows = await usable(db, space)
    .select('input_hash')
    .where('input_hash', 'in', inputHashes)
    .execute()
  const stored = new Set(rows.map((row) => row.input_hash))
  return inputHashes.filter((hash) => !stored.has(hash))
}

export async function readVectors(
  db: Database,
  space: Space,
  inputHashes: readonly string[],
): Promise<Map<string, Float32Array>> {
  const rows = await usable(db, space)
    .select(['input_hash', 'vector'])
    .where('input_hash', 'in', inputHashes)
    .execute()
  return new Map(rows.map((row) => [row.input_hash, vectorFromBytes(row.vector)]))
}

/** An embedding server does not state its dimensions, so they are taken from its first vector. */
export async function learnDimensions(db: Database, known: GenerationRow): Promise<GenerationRow> {
  const row = await usable(db, known).select('vector').limit(1).executeTakeFirst()
  if (!row) return known
  const { length: dimensions } = vectorFromBytes(row.vector)
  const embedder_identity = JSON.stringify({
    ...JSON.parse(known.embedder_identity ?? '{}'),
    dimensions,
  })
  await db
    .updateTable('generations')
    .set({ dimensions, embedder_identity })
    .where('tenant', '=', known.tenant)
    .where('id', '=', known.id)
    .execute()
  return { ...known, dimensions, embedder_identity }
}

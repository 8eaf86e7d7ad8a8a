import { sql } from 'kysely'
import { readDocuments } from '../../catalog/documents.js'
import type { DocumentRow, GenerationRow, OutboxRow } from '../../catalog/tables.js'
import { readTenant } from '../../catalog/tenants.js'
import type { Database } from '../../catalog/types.js'
import { todayOf } from '../../documents/in-force/promote.js'
import { groupBy, unique } from '../../support/collections.js'
import {
  type ExpectedEntry,
  type ExpectedRevision,
  mergeEntries,
  readExpectedEntries,
  readExpectedRevisions,
} from '../../sync/index/expected.js'
import type { Workspace } from '../../workspace/workspace.js'
import { type Finding, found } from './findings.js'

/** What one generation's index should hold of a document. */
export interface Expected {
  readonly document: DocumentRow
  readonly entries: readonly ExpectedEntry[]
  /** The same with its staged revision, which may or may not have been written. */
  readonly withStaged: readonly ExpectedEntry[]
  /** What is wrong with its chunks and vectors. */
  readonly findings: readonly Finding[]
}

/** Leaves out the documents that the generation has yet to catch up with. */
export async function readExpected(
  workspace: Workspace,
  db: Database,
  generation: GenerationRow,
  allKeys: readonly string[],
): Promise<Expected[]> {
  const { tenant, id } = generation
  const tenantRow = await readTenant(db, tenant)
  const states: OutboxRow['state'][] = ['pending', 'background']
  if (tenantRow?.serving_generation !== id) states.push('failed')
  const work = await db
    .selectFrom('outbox')
    .select(['source_key', 'state'])
    .where('tenant', '=', tenant)
    .where('source_key', 'in', allKeys)
    .where('generation', '=', id)
    .execute()
  const busy = new Set(
    work.filter((row) => states.includes(row.state)).map((row) => row.source_key),
  )
  const sourceKeys = allKeys.filter((key) => !busy.has(key))

  const expected = await readExpectedRevisions(
    db,
    tenant,
    sourceKeys,
    todayOf(workspace, tenantRow),
  )
  const entriesOf = await readExpectedEntries(db, workspace.openGeneration(generation), expected)
  const merged = (revisions: readonly ExpectedRevision[]): ExpectedEntry[] =>
    mergeEntries(revisions.flatMap((one) => entriesOf.get(one) ?? []))
  const expectedOf = groupBy(expected, ({ document }) => document.source_key)
  const chunksOf = groupBy(await countChunks(db, generation, sourceKeys), (row) => row.source_key)
  const lengths = await readVectorLengths(db, generation, [...entriesOf.values()].flat())
  const length = (generation.dimensions ?? 0) * Float32Array.BYTES_PER_ELEMENT

  return (await readDocuments(db, tenant, sourceKeys)).map((document) => {
    const all = expectedOf.get(document.source_key) ?? []
    const served = all.filter(({ isStaged }) => !isStaged)
    const place = { generation: id, sourceKey: document.source_key, document: document.document_id }
    const faults = (chunksOf.get(document.source_key) ?? []).flatMap((row) => {
      const code = chunkFault(
        row,
        served.some(({ revision }) => revision.id === row.id),
      )
      return code ? found(code, 1, { ...place, revisions: [row.id] }) : []
    })
    const entries = merged(served)
    const stored = length ? inputsOf(entries).map((hash) => lengths.get(hash)) : []
    const missing = stored.filter((one) => one === undefined).length
    const misfits = stored.filter((one) => one !== undefined && one !== length).length
    const findings = [
      ...faults,
      ...found('VECTOR_MISSING', missing, place),
      ...found('VECTOR_DIMENSIONS', misfits, place),
    ]
    const withStaged = all.length === served.length ? entries : merged(all)
    return { document, entries, withStaged, findings }
  })
}

function inputsOf(entries: readonly ExpectedEntry[]): string[] {
  return unique(entries.flatMap(({ inputHash, titleHash }) => [inputHash, titleHash ?? inputHash]))
}

function countChunks(
  db: Database,
  { tenant, id, chunker }: GenerationRow,
  keys: readonly string[],
) {
  const own = sql`from chunks where chunks.tenant = revisions.tenant
    and chunks.revision_id = revisions.id and chunks.chunker = ${chunker}`
  const hasPassage = sql`(select 1 from passages
    where passages.tenant = chunks.tenant and passages.id = chunks.passage_id)`
  return db
    .selectFrom('revisions')
    .select([
      'id',
      'source_key',
      sql<number | null>`(select chunk_count from runs where runs.tenant = revisions.tenant
        and runs.revision_id = revisions.id and runs.generation = ${id})`.as('expected'),
      sql<number>`(select count(${hasPassage}) ${own})`.as('stored'),
      sql<number>`(select count(*) - count(distinct ordinal) ${own})`.as('repeats'),
    ])
    .where('tenant', '=', tenant)
    .where('source_key', 'in', keys)
    .execute()
}

type ChunkCounts = Awaited<ReturnType<typeof countChunks>>[number]

function chunkFault({ expected, stored, repeats }: ChunkCounts, isServed: boolean) {
  if (repeats > 0) return 'CHUNK_REPEATED'
  if (expected === null) return isServed ? 'CHUNKS_MISSING' : undefined
  if (stored === expected) return undefined
  return stored === 0 ? 'CHUNKS_MISSING' : 'CHUNK_COUNT_MISMATCH'
}

async function readVectorLengths(
  db: Database,
  { tenant, embedder }: GenerationRow,
  entries: readonly ExpectedEntry[],
): Promise<Map<string, number>> {
  const rows = await db
    .selectFrom('vectors')
    .select(['input_hash', sql<number>`length(vector)`.as('bytes')])
    .where('tenant', '=', tenant)
    .where('embedder', '=', embedder)
    .where('input_hash', 'in', inputsOf(entries))
    .execute()
  return new Map(rows.map((row) => [row.input_hash, row.bytes]))
}

import { readGenerations } from '../../catalog/generations.js'
import type { DocumentRow } from '../../catalog/tables.js'
import type { Database } from '../../catalog/types.js'
import type { DocumentHistory } from '../../documents/history/revisions.js'
import { isoTime } from '../../support/time.js'

interface StoreState {
  readonly store: 'index' | 'cache' | 'passages' | 'vectors' | 'originals'
  /** Of an index. */
  readonly generation?: string
  /** What is `retained` is never served, and stays until retention or a purge removes it. */
  readonly state: 'cleared' | 'pending' | 'failed' | 'retained'
}

export interface Tombstone {
  readonly connector: string
  readonly document: string
  readonly deletedAt: string
  readonly cause: string
  /** The id under which it went on. */
  readonly movedTo: string | null
  readonly revisions: readonly string[]
  readonly stores: readonly StoreState[]
}

export async function describeTombstone(
  db: Database,
  { names, revisions }: DocumentHistory,
  document: DocumentRow,
): Promise<Tombstone> {
  const { source_key } = document
  return {
    connector: document.connector,
    document: document.document_id,
    deletedAt: isoTime(document.deleted_at ?? 0),
    cause: document.delete_cause ?? '',
    movedTo: names.find((row) => row.predecessor === source_key)?.document_id ?? null,
    revisions: revisions.filter((row) => row.source_key === source_key).map(({ id }) => id),
    stores: [
      ...(await readIndexStates(db, document)),
      // The deletion's own commit renewed the epoch, which every cache entry is bound to.
      { store: 'cache', state: 'cleared' },
      ...(await readCatalogStates(db, document)),
    ],
  }
}

async function readIndexStates(
  db: Database,
  { tenant, source_key }: DocumentRow,
): Promise<StoreState[]> {
  const work = await db
    .selectFrom('outbox')
    .select(['generation', 'state'])
    .where('tenant', '=', tenant)
    .where('source_key', '=', source_key)
    .execute()
  return (await readGenerations(db, tenant)).map(({ id }) => {
    const state = work.find((row) => row.generation === id)?.state
    const shown = state === 'failed' ? state : 'pending'
    return { store: 'index', generation: id, state: state ? shown : 'cleared' }
  })
}

async function readCatalogStates(
  db: Database,
  { tenant, source_key }: DocumentRow,
): Promise<StoreState[]> {
  const rowsOf = (table: 'passages' | 'originals') =>
    db
      .selectFrom(table)
      .select('source_key')
      .where('tenant', '=', tenant)
      .where('source_key', '=', source_key)
  const vectors = db
    .selectFrom('vectors')
    .select('input_hash')
    .where('tenant', '=', tenant)
    .where(
      'embedder',
      'in',
      db.selectFrom('generations').select('embedder').where('tenant', '=', tenant),
    )
    .where(
      'input_hash',
      'in',
      db
        .selectFrom('passages')
        .select('input_hash')
        .where('tenant', '=', tenant)
        .where('source_key', '=', source_key),
    )
  const stateOf = (row: unknown): StoreState['state'] => (row ? 'retained' : 'cleared')
  return [
    { store: 'passages', state: stateOf(await rowsOf('passages').limit(1).executeTakeFirst()) },
    { store: 'vectors', state: stateOf(await vectors.limit(1).executeTakeFirst()) },
    { store: 'originals', state: stateOf(await rowsOf('originals').limit(1).executeTakeFirst()) },
  ]
}

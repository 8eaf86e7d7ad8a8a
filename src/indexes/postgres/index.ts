import { JeongbonError } from '../../errors.js'
import { batches, unique } from '../../support/collections.js'
import type { Context } from '../../support/context.js'
import { writeBatches } from '../remote/write-batches.js'
import type { IndexSettings } from '../settings.js'
import type { IndexAddress, IndexEntry, SearchIndex } from '../types.js'
import { openDatabase, type Query } from './database.js'
import { searchKeywords } from './keyword-search.js'
import { createTables, dropTables, namesOf, tablesOf } from './tables.js'
import { searchVectors } from './vector-search.js'
import { deletePassages, writePassages } from './write.js'

const WRITE_PASSAGES_MAX = 250
const BATCH_ROWS_MAX = 1000

/** pgvector for the vectors, and BM25 over a table of postings, which needs no extension. */
export async function open(
  settings: IndexSettings,
  address: IndexAddress,
  context: Context,
): Promise<SearchIndex> {
  const tables = tablesOf(address)
  const { transaction, maintain, close } = await openDatabase(settings, context)

  async function* entriesOf(sourceKeys: string[] | null, signal?: AbortSignal) {
    const statement = `
      select id, source_key as "sourceKey", stamp, tags,
        ${address.dimensions > 0 ? 'vector_dims(vector)' : '0'} as dimensions
      from (
        select * from ${tables.passages}
        where id > $1 and ($2::text[] is null or source_key = any($2)) ${sourceKeys ? 'offset 0' : ''}
      ) passages order by id limit ${BATCH_ROWS_MAX}`
    for (let after = ''; ; ) {
      const page = await transaction(
        (query) => query<IndexEntry>(statement, [after, sourceKeys]),
        signal,
      )
      if (!page?.length) return
      after = (page.at(-1) as IndexEntry).id
      yield page
      if (page.length < BATCH_ROWS_MAX) return
    }
  }

  return {
    supports: { keyword: true, vector: address.dimensions > 0 },
    close,

    async upsert(passages, signal) {
      for (const batch of writeBatches(passages, WRITE_PASSAGES_MAX)) {
        const write = (query: Query) => writePassages(query, tables, batch).then(() => true)
        if (await transaction(write, signal)) continue
        // In one transaction, so that no drop can come between the two.
        await transaction((query) => createTables(query, tables).then(() => write(query)), signal)
      }
    },

    async remove(ids, signal) {
      for (const batch of batches(ids, BATCH_ROWS_MAX)) {
        await transaction((query) => deletePassages(query, tables, batch), signal)
      }
    },

    async *entries(sourceKeys, signal) {
      if (!sourceKeys) yield* entriesOf(null, signal)
      for (const batch of batches(unique(sourceKeys ?? []), BATCH_ROWS_MAX)) {
        yield* entriesOf(batch, signal)
      }
    },

    async count(signal) {
      const statement = `select count(*) from ${tables.passages}`
      const rows = await transaction((query) => query<{ count: string }>(statement), signal)
      return Number(rows?.[0]?.count ?? 0)
    },

    async search(wanted, signal) {
      if (wanted.limit < 1) return []
      if (('terms' in wanted ? wanted.terms.length : address.dimensions) === 0) return []
      const find = (query: Query) =>
        'terms' in wanted
          ? searchKeywords(query, tables, wanted)
          : searchVectors(query, tables, wanted)
      return (await transaction(find, signal)) ?? []
    },

    // PostgreSQL has no aliases.
    async publish() {},

    // VACUUM FULL would also clear the freed space, but it stops every search while it runs.
    compact: () => maintain(`vacuum (analyze, index_cleanup on) ${namesOf(tables)}`),

    async drop(signal) {
      await transaction((query) => dropTables(query, tables), signal)
    },
  }
}

export async function probe(settings: IndexSettings, context: Context): Promise<string> {
  const { transaction, close } = await openDatabase(settings, context)
  const statement = `select split_part(current_setting('server_version'), ' ', 1) as server,
    (select coalesce(installed_version, default_version)
     from pg_available_extensions where name = 'vector') as pgvector`
  const rows = await transaction(
    (query) => query<{ server: string; pgvector: string | null }>(statement),
    undefined,
  ).finally(close)

  const line = `PostgreSQL ${rows?.[0]?.server}`
  const pgvector = rows?.[0]?.pgvector
  if (!pgvector) return `${line}; vector search needs the extension pgvector`
  if (pgvector.localeCompare('0.8', 'en', { numeric: true }) < 0) {
    throw new JeongbonError(
      'INDEX_REJECTED',
      `${line} has pgvector ${pgvector}, which is too old.`,
      {
        hint: 'Install pgvector 0.8.4 or later, then run ALTER EXTENSION vector UPDATE.',
      },
    )
  }
  return `${line}, pgvector ${pgvector}`
}

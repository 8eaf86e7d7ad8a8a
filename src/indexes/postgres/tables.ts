import { checkDimensions } from '../remote/faults.js'
import type { IndexAddress } from '../types.js'
import type { Query } from './database.js'

/** pgvector stores more dimensions than it can index; between the two, search is exact. */
export const HNSW_DIMENSIONS_MAX = 4000
const DIMENSIONS_MAX = 16_000

/** The quoted names of one index's tables. */
export interface IndexTables {
  readonly passages: string
  /** A row for each distinct term of each passage. */
  readonly postings: string
  /** In how many passages each term occurs. */
  readonly terms: string
  /** One row: how many passages there are, and their summed length. */
  readonly totals: string
  readonly dimensions: number
}

export function tablesOf({ name, dimensions }: IndexAddress): IndexTables {
  checkDimensions('pgvector', dimensions, DIMENSIONS_MAX)
  const quoted = (table: string) => `"${name}_${table}"`
  return {
    passages: quoted('passages'),
    postings: quoted('postings'),
    terms: quoted('terms'),
    totals: quoted('totals'),
    dimensions,
  }
}

/** In the order that writers lock them. */
export function namesOf({ passages, postings, totals, terms }: IndexTables): string {
  return [passages, postings, totals, terms].join(', ')
}

/** `IF NOT EXISTS` is not safe against a concurrent creator, and all indexes share the extension. */
const TAKE_TURNS = `select pg_advisory_xact_lock(hashtext('jeongbon index tables'))`

export async function createTables(query: Query, tables: IndexTables): Promise<void> {
  const { passages, postings, terms, totals, dimensions } = tables
  await query(TAKE_TURNS)
  const absent = await query(
    'select from unnest($1::text[]) as name where to_regclass(name) is null',
    [[passages, postings, terms, totals]],
  )
  if (absent.length === 0) return

  if (dimensions > 0) await query('create extension if not exists vector')
  await query(`
    drop table if exists ${namesOf(tables)};
    create table ${passages} (
      number bigint generated always as identity primary key,
      id text collate "C" not null unique,
      source_key text collate "C" not null,
      stamp text not null,
      tags text[] collate "C" not null,
      intervals jsonb not null
      ${dimensions > 0 ? `, vector halfvec(${dimensions}) not null` : ''}
    );
    create index on ${passages} (source_key, id);
    create index on ${passages} using gin (tags);

    create table ${postings} (
      passage bigint not null,
      occurrences integer not null,
      passage_length integer not null,
      term text collate "C" not null
    );
    create index on ${postings} (term) include (passage, occurrences, passage_length);
    create index on ${postings} (passage);

    create table ${terms} (term text collate "C" primary key, passages bigint not null);
    create table ${totals} (passages bigint not null, length bigint not null);
    insert into ${totals} values (0, 0)`)
  if (dimensions > 0 && dimensions <= HNSW_DIMENSIONS_MAX) {
    await query(`create index on ${passages} using hnsw (vector halfvec_cosine_ops)`)
  }
}

export async function dropTables(query: Query, tables: IndexTables): Promise<void> {
  await query(`${TAKE_TURNS}; drop table if exists ${namesOf(tables)}`)
}

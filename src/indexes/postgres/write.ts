import { componentsOf } from '../remote/write-batches.js'
import type { Passage } from '../types.js'
import type { Query } from './database.js'
import type { IndexTables } from './tables.js'

/** What one transaction adds to the statistics of BM25. */
interface StatisticsChange {
  passages: number
  length: number
  readonly terms: Map<string, number>
}

/** The passages must have distinct ids, in ascending order. */
export async function writePassages(
  query: Query,
  tables: IndexTables,
  passages: readonly Passage[],
) {
  const rows = passages.map(({ id, sourceKey, stamp, vector, facets }) => ({
    id,
    source_key: sourceKey,
    stamp,
    tags: facets.tags,
    intervals: facets.intervals,
    vector: vector && JSON.stringify(componentsOf(vector)),
  }))
  const columns = ['source_key', 'stamp', 'tags', 'intervals']
  if (tables.dimensions > 0) columns.push('vector')
  // This locks each row, so that the postings below have one writer.
  const written = await query<{ id: string; number: string; is_new: boolean }>(
    `insert into ${tables.passages} (id, ${columns})
     select id, ${columns} from json_populate_recordset(null::${tables.passages}, $1)
     on conflict (id) do update set ${columns.map((name) => `${name} = excluded.${name}`)}
     returning id, number, xmax = 0 as is_new`,
    [JSON.stringify(rows)],
  )

  const replaced = written.filter((row) => !row.is_new).map((row) => row.number)
  const change = await deletePostings(query, tables, replaced)
  change.passages += passages.length
  const numbers = new Map(written.map(({ id, number }) => [id, number]))
  await insertPostings(query, tables, passages, numbers, change)
  await record(query, tables, change)
}

export async function deletePassages(query: Query, tables: IndexTables, ids: readonly string[]) {
  const deleted = await query<{ number: string }>(
    `delete from ${tables.passages} where id = any(array(
       select id from ${tables.passages} where id = any($1) order by id for update))
     returning number`,
    [ids],
  )
  if (deleted.length === 0) return
  const numbers = deleted.map((row) => row.number)
  await record(query, tables, await deletePostings(query, tables, numbers))
}

async function deletePostings(
  query: Query,
  tables: IndexTables,
  numbers: string[],
): Promise<StatisticsChange> {
  const change: StatisticsChange = { passages: -numbers.length, length: 0, terms: new Map() }
  if (numbers.length === 0) return change
  const gone = await query<{ term: string; passages: number; occurrences: number }>(
    `with gone as (delete from ${tables.postings} where passage = any($1) returning *)
     select term, count(*)::int as passages, sum(occurrences)::int as occurrences
     from gone group by term`,
    [numbers],
  )
  for (const { term, passages, occurrences } of gone) {
    change.terms.set(term, -passages)
    change.length -= occurrences
  }
  return change
}

async function insertPostings(
  query: Query,
  tables: IndexTables,
  passages: readonly Passage[],
  numbers: ReadonlyMap<string, string>,
  change: StatisticsChange,
): Promise<void> {
  const rows = []
  for (const { id, terms } of passages) {
    const counts = new Map<string, number>()
    for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1)
    for (const [term, count] of counts) {
      rows.push({ number: numbers.get(id), count, length: terms.length, term })
      change.terms.set(term, (change.terms.get(term) ?? 0) + 1)
    }
    change.length += terms.length
  }
  await query(
    `insert into ${tables.postings}
     select * from unnest($1::bigint[], $2::int[], $3::int[], $4::text[])`,
    [
      `{${rows.map((row) => row.number)}}`,
      `{${rows.map((row) => row.count)}}`,
      `{${rows.map((row) => row.length)}}`,
      rows.map((row) => row.term),
    ],
  )
}

/** Comes last, since the lock on the totals blocks every other writer until we commit. */
async function record(query: Query, tables: IndexTables, change: StatisticsChange): Promise<void> {
  await query(`update ${tables.totals} set passages = passages + $1, length = length + $2`, [
    change.passages,
    change.length,
  ])
  const changed = [...change.terms].filter(([, difference]) => difference !== 0)
  if (changed.length === 0) return
  await query(
    `insert into ${tables.terms} as old select * from unnest($1::text[], $2::bigint[])
     on conflict (term) do update set passages = old.passages + excluded.passages`,
    [changed.map(([term]) => term), changed.map(([, difference]) => difference)],
  )
  const fewer = changed.filter(([, difference]) => difference < 0).map(([term]) => term)
  if (fewer.length === 0) return
  await query(`delete from ${tables.terms} where term = any($1) and passages <= 0`, [fewer])
}

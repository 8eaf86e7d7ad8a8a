import { componentsOf } from '../remote/write-batches.js'
import type { IndexHit, IndexQuery } from '../types.js'
import { conditionOf, Parameters } from './condition.js'
import type { Query } from './database.js'
import { HNSW_DIMENSIONS_MAX, type IndexTables } from './tables.js'

type VectorQuery = IndexQuery & { readonly vector: Float32Array }

/**
 * Compares with every passage that passes the filter if there are at most `exactMax`. Otherwise
 * it walks the HNSW graph, which filters afterwards and gives up after 20,000 passages; a short
 * result therefore falls back to comparing with all.
 */
export async function searchVectors(
  query: Query,
  tables: IndexTables,
  request: VectorQuery,
  exactMax = 5000,
): Promise<IndexHit[]> {
  if (
    tables.dimensions <= HNSW_DIMENSIONS_MAX &&
    (await passMore(query, tables, request, exactMax))
  ) {
    const breadth = Math.min(1000, Math.max(200, 2 * request.limit))
    await query(
      `select set_config('hnsw.ef_search', $1, true),
              set_config('hnsw.iterative_scan', 'relaxed_order', true),
              set_config('enable_sort', 'off', true)`,
      [String(breadth)],
    )
    const hits = await nearest(query, tables, request, 'graph')
    if (hits.length === request.limit) return hits.sort((left, right) => right.score - left.score)
    await query('set local enable_sort = on')
  }
  return nearest(query, tables, request, 'exact')
}

async function passMore(query: Query, tables: IndexTables, request: VectorQuery, than: number) {
  const parameters = new Parameters()
  const rows = await query(
    `select from ${tables.passages} where ${conditionOf(request, parameters)}
     offset ${parameters.add(than)} limit 1`,
    parameters.values,
  )
  return rows.length > 0
}

function nearest(query: Query, tables: IndexTables, request: VectorQuery, by: 'graph' | 'exact') {
  const parameters = new Parameters()
  const distance = `vector <=> ${parameters.add(JSON.stringify(componentsOf(request.vector)))}`
  // Only an ascending order by the bare distance can use the graph.
  return query<IndexHit>(
    `select id, 1 - (${distance}) as score from ${tables.passages}
     where ${conditionOf(request, parameters)}
     order by ${by === 'graph' ? distance : 'score desc, id'} limit ${parameters.add(request.limit)}`,
    parameters.values,
  )
}

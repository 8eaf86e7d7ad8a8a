import type { WeightedTerm } from '../../analysis/types.js'
import type { IntervalCondition } from '../../policy/types.js'
import { batches } from '../../support/collections.js'
import { componentsOf } from '../remote/write-batches.js'
import type { IndexSettings } from '../settings.js'
import type { IndexQuery } from '../types.js'
import { boundTerm } from './mapping.js'

export const TERMS_QUERY_VALUES_MAX = 65_536
const CANDIDATES_MIN = 200
const CANDIDATES_MAX = 10_000
/** Nori's words can add a clause or more each, and a query has at most 1,024. */
const NORI_TERMS_MAX = 64

export function searchBody(settings: IndexSettings, query: IndexQuery): Record<string, unknown> {
  const filter = filterClauses(query)
  // Reading each hit's `_id` would decompress its stored fields, which costs more than the search.
  const fields = { stored_fields: '_none_', docvalue_fields: ['id'] }
  const page = { size: query.limit, track_total_hits: false, ...fields }
  if ('terms' in query) {
    const should = termClauses(query.terms, Boolean(settings.nori))
    return { ...page, query: { bool: { filter, should, minimum_should_match: 1 } } }
  }

  // Anywhere but inside the k-NN clause, a filter applies after the neighbours are chosen.
  const inside = filter.length > 0 && { filter: { bool: { filter } } }
  const vector = componentsOf(query.vector)
  const candidates = Math.min(CANDIDATES_MAX, Math.max(CANDIDATES_MIN, 2 * query.limit))
  if (settings.type === 'elasticsearch') {
    const sizes = { k: query.limit, num_candidates: candidates }
    return { ...page, knn: { field: 'vector', query_vector: vector, ...sizes, ...inside } }
  }
  return { ...page, query: { knn: { vector: { vector, k: candidates, ...inside } } } }
}

function termClauses(terms: readonly WeightedTerm[], withNori: boolean): object[] {
  const clauses = terms.map(({ term, weight }) => ({
    term: { terms: { value: term, boost: weight } },
  }))
  if (!withNori) return clauses
  const longest = terms.map(({ term }) => term).sort((left, right) => right.length - left.length)
  const query = longest.slice(0, NORI_TERMS_MAX).join(' ')
  // The field keeps no positions, so the parts of a compound cannot be asked for as a phrase.
  const match = { 'terms.nori': { query, auto_generate_synonyms_phrase_query: false } }
  return [...clauses, { match }]
}

function filterClauses({ filter, sourceKey }: IndexQuery): object[] {
  const groups = filter.map(({ tags, intervals }) => {
    const anyTag = [...batches(tags, TERMS_QUERY_VALUES_MAX)].map((tags) => ({ terms: { tags } }))
    return { bool: { should: [...anyTag, ...intervals.map(overlaps)], minimum_should_match: 1 } }
  })
  return sourceKey === undefined ? groups : [{ term: { sourceKey } }, ...groups]
}

function overlaps({ key, min, max }: IntervalCondition): object {
  const lows = { gte: boundTerm(key, -Infinity), lte: boundTerm(key, max) }
  const highs = { gte: boundTerm(key, min), lte: boundTerm(key, Infinity) }
  return { bool: { filter: [{ range: { lows } }, { range: { highs } }] } }
}

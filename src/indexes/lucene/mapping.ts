import { checkDimensions } from '../remote/faults.js'
import { componentsOf } from '../remote/write-batches.js'
import type { IndexSettings } from '../settings.js'
import type { IndexAddress, Passage } from '../types.js'
import { noriAnalysis } from './nori.js'

/**
 * Writes go through this alias and require it. A write to a plain name would recreate a deleted
 * index with a guessed mapping.
 */
export function writeAliasOf(address: IndexAddress): string {
  return `${address.name}-write`
}

export async function indexDefinition(settings: IndexSettings, address: IndexAddress) {
  const { dimensions } = address
  const isElastic = settings.type === 'elasticsearch'
  checkDimensions(`An index of type ${settings.type}`, dimensions, isElastic ? 4096 : 16_000)
  const words = { type: 'text', index_options: 'freqs' }
  const filtered = { type: 'keyword', doc_values: false }

  return {
    aliases: { [writeAliasOf(address)]: {} },
    settings: {
      number_of_shards: settings.shards ?? 1,
      ...(settings.replicas === undefined
        ? { auto_expand_replicas: '0-1' }
        : { number_of_replicas: settings.replicas }),
      // By default a forced merge skips segments that are less than a tenth deleted.
      'merge.policy.expunge_deletes_allowed': 0,
      ...(!isElastic && dimensions > 0 && { knn: true }),
      ...(settings.nori && { analysis: await noriAnalysis(settings.nori.dictionary) }),
    },
    mappings: {
      dynamic: 'strict',
      _source: { excludes: ['terms', 'lows', 'highs', 'vector'] },
      properties: {
        id: { type: 'keyword', index: false },
        sourceKey: filtered,
        stamp: { ...filtered, index: false },
        dimensions: { type: 'integer', index: false, doc_values: false },
        tags: filtered,
        lows: filtered,
        highs: filtered,
        terms: {
          ...words,
          analyzer: 'whitespace',
          ...(settings.nori && { fields: { nori: { ...words, analyzer: 'korean' } } }),
        },
        ...(dimensions > 0 && { vector: (isElastic ? denseVector : knnVector)(dimensions) }),
      },
    },
  }
}

/** Elasticsearch's default index is quantised, and its scores are then not cosines. */
function denseVector(dims: number) {
  const index_options = { type: 'hnsw', m: 16, ef_construction: 100 }
  return { type: 'dense_vector', dims, index: true, similarity: 'cosine', index_options }
}

/** OpenSearch's default engine needs a native library, and a node without it exits. */
function knnVector(dimension: number) {
  const method = { name: 'hnsw', engine: 'lucene', space_type: 'cosinesimil' }
  return { type: 'knn_vector', dimension, method }
}

export function documentOf({ id, sourceKey, stamp, terms, vector, facets }: Passage) {
  const intervals = Object.entries(facets.intervals)
  return {
    id,
    sourceKey,
    stamp,
    dimensions: vector?.length ?? 0,
    tags: facets.tags,
    lows: intervals.map(([key, [min]]) => boundTerm(key, min)),
    highs: intervals.map(([key, [, max]]) => boundTerm(key, max)),
    terms: terms.join(' '),
    ...(vector && { vector: componentsOf(vector) }),
  }
}

/**
 * A term that sorts among its key's as the number does. Every key then shares two fields, where
 * a field for each would reach the mapping's limit of 1,000.
 */
export function boundTerm(key: string, value: number): string {
  const view = new DataView(new ArrayBuffer(8))
  view.setFloat64(0, Math.abs(value))
  const magnitude = view.getBigUint64(0)
  const ordinal = 2n ** 63n + (value < 0 ? -magnitude : magnitude)
  return `${key}:${ordinal.toString(16).padStart(16, '0')}`
}

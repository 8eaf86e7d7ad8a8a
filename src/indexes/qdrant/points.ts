import type { Schemas } from '@qdrant/js-client-rest'
import { sha256 } from '../../identity/hash.js'
import type { IntervalCondition } from '../../policy/types.js'
import { componentsOf } from '../remote/write-batches.js'
import type { IndexQuery, Passage } from '../types.js'

/** Every field that a filter names; in strict mode the server refuses any other. */
export const PAYLOAD_INDEXES = {
  sourceKey: 'keyword',
  tags: 'keyword',
  'intervals[].key': 'keyword',
  'intervals[].min': 'float',
  'intervals[].max': 'float',
} as const

/** Qdrant takes only integers and UUIDs as ids, so the passage's own id rides in the payload. */
export function pointIdOf(passageId: string): string {
  return sha256(passageId).replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5')
}

export function pointOf({ id, sourceKey, stamp, vector, facets }: Passage): Schemas['PointStruct'] {
  const intervals = Object.entries(facets.intervals).map(([key, [min, max]]) => ({ key, min, max }))
  return {
    id: pointIdOf(id),
    vector: componentsOf(vector),
    payload: { id, sourceKey, stamp, dimensions: vector?.length, tags: facets.tags, intervals },
  }
}

export function filterOf({ filter, sourceKey }: IndexQuery): Schemas['Filter'] | undefined {
  const must: Schemas['Condition'][] = filter.map(({ tags, intervals }) => {
    // With nothing else in the group, an empty `any` stays: an empty `should` would match all.
    const anyTag = { key: 'tags', match: { any: [...tags] } }
    if (intervals.length === 0) return anyTag
    return { should: [...(tags.length > 0 ? [anyTag] : []), ...intervals.map(overlaps)] }
  })
  if (sourceKey !== undefined) must.push({ key: 'sourceKey', match: { value: sourceKey } })
  return must.length > 0 ? { must } : undefined
}

function overlaps({ key, min, max }: IntervalCondition): Schemas['Condition'] {
  const must = [
    { key: 'key', match: { value: key } },
    { key: 'min', range: { lte: max } },
    { key: 'max', range: { gte: min } },
  ]
  return { nested: { key: 'intervals', filter: { must } } }
}

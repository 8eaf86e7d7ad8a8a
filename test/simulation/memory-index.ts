import type { Passage, SearchIndex } from '../../src/indexes/types.js'

/** The least that the port asks for, since thousands of schedules cannot afford files. */
export function memoryIndex(): SearchIndex {
  const held = new Map<string, Passage>()
  const nothing = async () => {}
  return {
    supports: { keyword: true, vector: true },
    async upsert(passages) {
      for (const passage of passages) held.set(passage.id, passage)
    },
    async retag(retags) {
      for (const { id, heldStamp, stamp, facets } of retags) {
        const passage = held.get(id)
        if (passage?.stamp === heldStamp) held.set(id, { ...passage, stamp, facets })
      }
    },
    async remove(ids) {
      for (const id of ids) held.delete(id)
    },
    async *entries(sourceKeys) {
      yield [...held.values()]
        .filter(({ sourceKey }) => sourceKeys?.includes(sourceKey) ?? true)
        .map(({ id, sourceKey, stamp, vector, facets: { tags } }) => {
          return { id, sourceKey, stamp, tags, dimensions: vector?.length ?? 0 }
        })
    },
    count: async () => held.size,
    async search(query) {
      const passes = ({ sourceKey, facets }: Passage) =>
        (query.sourceKey ?? sourceKey) === sourceKey &&
        query.filter.every(
          ({ tags, intervals }) =>
            tags.some((tag) => facets.tags.includes(tag)) ||
            intervals.some(({ key, min, max }) => {
              const own = facets.intervals[key]
              return own !== undefined && own[0] <= max && own[1] >= min
            }),
        )
      const scoreOf = ({ terms, vector }: Passage) =>
        'terms' in query
          ? query.terms.filter(({ term }) => terms.includes(term)).length
          : query.vector.reduce((sum, value, at) => sum + value * (vector?.[at] ?? 0), 0)
      return [...held.values()]
        .filter(passes)
        .map((passage) => ({ id: passage.id, score: scoreOf(passage) }))
        .filter(({ score }) => score > 0)
        .sort((left, right) => right.score - left.score)
        .slice(0, query.limit)
    },
    publish: nothing,
    compact: nothing,
    drop: async () => held.clear(),
    close: nothing,
  }
}

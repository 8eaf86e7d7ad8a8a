import type { Passage } from '../types.js'

/** Well below the smallest body limit of any server, which is 10 MiB on small hosted clusters. */
const BATCH_BYTES_MAX = 6_000_000
const BYTES_PER_COMPONENT = 13

/**
 * Cuts passages into requests of bounded count and size. An id appears once, with its last value,
 * and ids ascend, so that writers of the same passages take their locks in one order.
 */
export function* writeBatches(
  passages: readonly Passage[],
  countMax: number,
): Generator<Passage[]> {
  const distinct = [...new Map(passages.map((passage) => [passage.id, passage])).values()]
  distinct.sort((left, right) => (left.id < right.id ? -1 : 1))

  let batch: Passage[] = []
  let bytes = 0
  for (const passage of distinct) {
    const size = bytesOf(passage)
    if (batch.length === countMax || (batch.length > 0 && bytes + size > BATCH_BYTES_MAX)) {
      yield batch
      batch = []
      bytes = 0
    }
    batch.push(passage)
    bytes += size
  }
  if (batch.length > 0) yield batch
}

/** Eight digits are all that a float32 has, and half of what JSON.stringify would print. */
export function componentsOf(vector: Float32Array | undefined): number[] {
  return Array.from(vector ?? [], (value) => Math.round(value * 1e8) / 1e8)
}

function bytesOf({ terms, vector, facets }: Passage): number {
  let bytes = 400 + BYTES_PER_COMPONENT * (vector?.length ?? 0)
  for (const term of terms) bytes += 3 * term.length + 1
  for (const tag of facets.tags) bytes += tag.length + 3
  return bytes + 150 * Object.keys(facets.intervals).length
}

import type { WeightedTerm } from '../../analysis/types.js'
import { B, K1, rarityOf } from '../bm25.js'
import type { IndexHit } from '../types.js'
import { Best } from './best.js'
import { COUNT_BITS, COUNT_MAX, termKey } from './postings.js'
import type { Segment } from './segment.js'
import { QUERY_SCALE, quantiseQuery } from './vectors.js'

/** Seeking a slot in a posting list costs about as much as scoring this many postings. */
const SEEK_COST = 6

const sought = new Uint32Array(2 ** 15)

/** A segment, and the slots in it that may be returned. */
export interface MaskedSegment {
  readonly segment: Segment
  readonly slots: Uint16Array
}

export function rankByVector(
  masked: readonly MaskedSegment[],
  vector: Float32Array,
  limit: number,
): IndexHit[] {
  const query = quantiseQuery(vector)
  const best = new Best(limit)
  for (const one of masked) if (one.slots.length > 0) offerCosines(one, query, best)
  return best
    .hits()
    .map(({ id, score }) => ({ id, score: Math.max(-1, Math.min(1, score / QUERY_SCALE)) }))
}

function offerCosines({ segment, slots }: MaskedSegment, query: Int16Array, best: Best): void {
  const { scales } = segment
  const dots = segment.scan(query, slots)
  for (let at = 0; at < slots.length; at++) {
    const slot = slots[at] as number
    const score = (dots[at] as number) * (scales[slot] as number)
    if (score >= best.floor) best.offer(segment, slot, score)
  }
}

/** BM25, with statistics over the live passages alone: scores equal those of a fresh build. */
export function rankByTerms(
  masked: readonly MaskedSegment[],
  terms: readonly WeightedTerm[],
  limit: number,
): IndexHit[] {
  const segments = masked.map(({ segment }) => segment)
  const total = sum(segments.map(({ head }) => head.live))
  const averageLength = sum(segments.map(({ head }) => head.liveTerms)) / total
  const weighted = terms.map(({ term, weight }) => {
    const key = termKey(term)
    const lists = segments.map((segment) => segment.postings(key))
    const holders = sum(segments.map((segment, at) => countLive(segment, lists[at] as Uint32Array)))
    const rarity = rarityOf(holders, total)
    return { lists, weight: weight * rarity * (K1 + 1) }
  })

  const best = new Best(limit)
  const scores = new Float64Array(segments.reduce((most, { head }) => Math.max(most, head.size), 0))
  masked.forEach((one, at) => {
    if (one.slots.length === 0) return
    scores.fill(0, 0, one.segment.head.size)
    for (const { lists, weight } of weighted) {
      const postings = narrowed(lists[at] as Uint32Array, one.slots)
      addScores(postings, weight, one.segment.lengths, averageLength, scores)
    }
    offerScores(one, scores, best)
  })
  return best.hits()
}

/** Where few passages may be returned, only their postings; valid until the next call. */
function narrowed(postings: Uint32Array, slots: Uint16Array): Uint32Array {
  if (slots.length * SEEK_COST > postings.length) return postings
  let count = 0
  let low = 0
  for (let at = 0; at < slots.length; at++) {
    const least = (slots[at] as number) << COUNT_BITS
    for (let high = postings.length; low < high; ) {
      const middle = (low + high) >>> 1
      if ((postings[middle] as number) < least) low = middle + 1
      else high = middle
    }
    if (low === postings.length) break
    const posting = postings[low] as number
    if (posting - least <= COUNT_MAX) sought[count++] = posting
  }
  return sought.subarray(0, count)
}

function addScores(
  postings: Uint32Array,
  weight: number,
  lengths: Uint32Array,
  averageLength: number,
  scores: Float64Array,
): void {
  const perTerm = (K1 * B) / averageLength
  for (let at = 0; at < postings.length; at++) {
    const posting = postings[at] as number
    const slot = posting >>> COUNT_BITS
    const count = posting & COUNT_MAX
    const saturation = count + K1 * (1 - B) + perTerm * (lengths[slot] as number)
    scores[slot] = (scores[slot] as number) + (weight * count) / saturation
  }
}

function offerScores({ segment, slots }: MaskedSegment, scores: Float64Array, best: Best): void {
  for (let at = 0; at < slots.length; at++) {
    const slot = slots[at] as number
    const score = scores[slot] as number
    if (score >= best.floor && score > 0) best.offer(segment, slot, score)
  }
}

function countLive(segment: Segment, postings: Uint32Array): number {
  let count = postings.length
  if (segment.head.live === segment.head.size) return count
  const { removed } = segment
  for (let at = 0; at < postings.length; at++) {
    count -= removed[(postings[at] as number) >>> COUNT_BITS] as number
  }
  return count
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0)
}

import { groupBy } from '../../support/collections.js'
import type { SegmentHead } from './segment.js'

/** The size that writes and merges aim for. A slot must fit 15 bits. */
export const SEGMENT_PASSAGES = 4096
const SEGMENTS_PER_TIER = 8

/**
 * The segments to rewrite as one, if any. Like sizes merge until they are large, so a passage is
 * rewritten a few times at most and no write pays for more than a few thousand others.
 */
export function planMerge(heads: readonly SegmentHead[]): SegmentHead[] {
  const hollow = heads.find(({ live, size }) => live * 2 < size)
  if (hollow) return [hollow]

  const small = heads.filter(({ live }) => live * 2 < SEGMENT_PASSAGES)
  const tiers = groupBy(small, ({ live }) =>
    Math.floor(Math.log2(live) / Math.log2(SEGMENTS_PER_TIER)),
  )
  for (const tier of tiers.values()) {
    let passages = 0
    for (const [at, { live }] of tier.entries()) {
      passages += live
      if (passages >= SEGMENT_PASSAGES || at + 1 === SEGMENTS_PER_TIER) return tier.slice(0, at + 1)
    }
  }
  return []
}

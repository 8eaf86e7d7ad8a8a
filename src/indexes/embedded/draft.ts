import { listUnder } from '../../support/collections.js'
import type { Passage } from '../types.js'
import { FacetDraft } from './facet-draft.js'
import { COUNT_BITS, COUNT_MAX, copyPostings, type PostingLists, termKey } from './postings.js'
import type { Segment } from './segment.js'
import { quantiseRow, strideOf } from './vectors.js'

/** A segment before it is stored. A passage's slot is its position in `ids`. */
export interface NewSegment {
  readonly ids: string[]
  /** How many terms each passage has. */
  readonly lengths: Uint32Array
  readonly rows: Int8Array
  readonly scales: Float32Array
  readonly postings: PostingLists
  readonly facets: FacetDraft
}

function emptyDraft(size: number, dimensions: number): NewSegment {
  return {
    ids: [],
    lengths: new Uint32Array(size),
    rows: new Int8Array(size * strideOf(dimensions)),
    scales: new Float32Array(size),
    postings: new Map(),
    facets: new FacetDraft(),
  }
}

function invert(words: readonly string[], slot: number, lists: Map<string, number[]>): void {
  for (const word of words) {
    const list = listUnder(lists, word)
    const last = list.length > 0 ? (list[list.length - 1] as number) : -1
    if (last >> COUNT_BITS !== slot) list.push((slot << COUNT_BITS) + 1)
    else if ((last & COUNT_MAX) < COUNT_MAX) list[list.length - 1] = last + 1
  }
}

export function draftOf(passages: readonly Passage[], dimensions: number): NewSegment {
  const draft = emptyDraft(passages.length, dimensions)
  const byTerm = new Map<string, number[]>()
  passages.forEach(({ id, terms, vector, facets }, slot) => {
    draft.ids.push(id)
    draft.lengths[slot] = terms.length
    if (vector)
      draft.scales[slot] = quantiseRow(vector, draft.rows.subarray(slot * strideOf(dimensions)))
    invert(terms, slot, byTerm)
    draft.facets.add(slot, facets)
  })
  for (const [term, list] of byTerm) draft.postings.set(termKey(term), list)
  return draft
}

/** One draft of the passages that the segments still hold, with no trace of the removed ones. */
export function mergedDraft(segments: readonly Segment[], dimensions: number): NewSegment {
  const draft = emptyDraft(
    segments.reduce((sum, { head }) => sum + head.live, 0),
    dimensions,
  )
  for (const segment of segments) {
    const newSlots = copyPassages(segment, strideOf(dimensions), draft)
    for (let number = 0; number < segment.head.buckets; number++) {
      copyPostings(segment.bucket(number), newSlots, draft.postings)
    }
    draft.facets.copy(segment, newSlots)
  }
  return draft
}

/** Returns each slot's place in the draft, or -1 for a removed passage. */
function copyPassages(segment: Segment, stride: number, draft: NewSegment): Int32Array {
  const { ids, lengths, scales, removed } = segment
  const rows = segment.readRows()
  return Int32Array.from(ids, (id, slot) => {
    if (removed[slot]) return -1
    const newSlot = draft.ids.push(id) - 1
    draft.lengths[newSlot] = lengths[slot] as number
    draft.scales[newSlot] = scales[slot] as number
    draft.rows.set(rows.subarray(slot * stride, (slot + 1) * stride), newSlot * stride)
    return newSlot
  })
}

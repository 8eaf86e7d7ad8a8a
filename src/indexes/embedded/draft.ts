import type { Passage } from '../types.js'
import { COUNT_BITS, COUNT_MAX, type PostingLists, tagKey, termKey } from './postings.js'
import type { Segment } from './segment.js'
import { quantiseRow, strideOf } from './vectors.js'

/** A segment before it is stored. A passage's slot is its position in `ids`. */
export interface Draft {
  readonly ids: string[]
  /** How many terms each passage has. */
  readonly lengths: Uint32Array
  readonly rows: Int8Array
  readonly scales: Float32Array
  readonly postings: PostingLists
  /** Under each key: slot, min, max, slot, min, max… */
  readonly intervals: Map<string, number[]>
}

function emptyDraft(size: number, dimensions: number): Draft {
  return {
    ids: [],
    lengths: new Uint32Array(size),
    rows: new Int8Array(size * strideOf(dimensions)),
    scales: new Float32Array(size),
    postings: new Map(),
    intervals: new Map(),
  }
}

function listUnder<K>(lists: Map<K, number[]>, key: K): number[] {
  let list = lists.get(key)
  if (!list) {
    list = []
    lists.set(key, list)
  }
  return list
}

function invert(words: readonly string[], slot: number, lists: Map<string, number[]>): void {
  for (const word of words) {
    const list = listUnder(lists, word)
    const last = list.length > 0 ? (list[list.length - 1] as number) : -1
    if (last >> COUNT_BITS !== slot) list.push((slot << COUNT_BITS) + 1)
    else if ((last & COUNT_MAX) < COUNT_MAX) list[list.length - 1] = last + 1
  }
}

export function draftOf(passages: readonly Passage[], dimensions: number): Draft {
  const draft = emptyDraft(passages.length, dimensions)
  const byTerm = new Map<string, number[]>()
  const byTag = new Map<string, number[]>()
  passages.forEach(({ id, terms, vector, facets }, slot) => {
    draft.ids.push(id)
    draft.lengths[slot] = terms.length
    if (vector)
      draft.scales[slot] = quantiseRow(vector, draft.rows.subarray(slot * strideOf(dimensions)))
    invert(terms, slot, byTerm)
    invert(facets.tags, slot, byTag)
    for (const [key, [min, max]] of Object.entries(facets.intervals)) {
      listUnder(draft.intervals, key).push(slot, min, max)
    }
  })
  for (const [term, list] of byTerm) draft.postings.set(termKey(term), list)
  for (const [tag, list] of byTag) draft.postings.set(tagKey(tag), list)
  return draft
}

/** One draft of the passages that the segments still hold, with no trace of the removed ones. */
export function mergedDraft(segments: readonly Segment[], dimensions: number): Draft {
  const draft = emptyDraft(
    segments.reduce((sum, { head }) => sum + head.live, 0),
    dimensions,
  )
  for (const segment of segments) {
    const newSlots = copyPassages(segment, strideOf(dimensions), draft)
    copyPostings(segment, newSlots, draft)
    copyIntervals(segment, newSlots, draft)
  }
  return draft
}

/** Returns each slot's place in the draft, or -1 for a removed passage. */
function copyPassages(segment: Segment, stride: number, draft: Draft): Int32Array {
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

function copyPostings(segment: Segment, newSlots: Int32Array, draft: Draft): void {
  for (let number = 0; number < segment.head.buckets; number++) {
    const { keys, bounds, postings } = segment.bucket(number)
    for (let entry = 0; entry < keys.length; entry++) {
      let list: number[] | undefined
      for (let at = bounds[entry] as number; at < (bounds[entry + 1] as number); at++) {
        const posting = postings[at] as number
        const slot = newSlots[posting >>> COUNT_BITS] as number
        if (slot < 0) continue
        list ??= listUnder(draft.postings, keys[entry] as number)
        list.push((slot << COUNT_BITS) | (posting & COUNT_MAX))
      }
    }
  }
}

function copyIntervals(segment: Segment, newSlots: Int32Array, draft: Draft): void {
  for (const key of segment.intervalKeys) {
    const values = segment.intervals(key)
    for (let at = 0; at < values.length; at += 3) {
      const slot = newSlots[values[at] as number] as number
      if (slot < 0) continue
      listUnder(draft.intervals, key).push(slot, values[at + 1] as number, values[at + 2] as number)
    }
  }
}

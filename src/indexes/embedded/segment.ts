import type { NewSegment } from './draft.js'
import type { FacetDraft } from './facet-draft.js'
import { type Bucket, bucketOf, decodeBucket, encodeBuckets, findPostings } from './postings.js'
import { createScan, type Scan } from './vectors.js'

/** All that a search reads of a segment to learn whether it has changed. */
export interface SegmentHead {
  /** Never used again in the same file. */
  readonly id: number
  readonly size: number
  /** Passages not yet removed. It only falls. */
  readonly live: number
  /** The number of terms in those passages. */
  readonly liveTerms: number
  readonly buckets: number
  readonly tagBuckets: number
  /** How often its facets were replaced. With `live`, it is the segment's version. */
  readonly retags: number
}

interface EncodedFacets {
  readonly tagBuckets: number
  readonly parts: ReadonlyMap<string, Uint8Array>
}

export interface EncodedSegment extends EncodedFacets {
  readonly ids: readonly string[]
  readonly lengths: Uint32Array
  readonly buckets: number
}

/** A byte for each slot, 1 once its passage is removed. */
export const REMOVED_PART = 'removed'
/** Starts the names of the only other parts that ever change. */
export const FACET_PARTS = 'facets/'

export function encodeSegment(draft: NewSegment): EncodedSegment {
  const { ids, lengths } = draft
  const buckets = encodeBuckets(draft.postings)
  const facets = encodeFacets(draft.facets)
  const parts = new Map<string, Uint8Array>([
    [REMOVED_PART, new Uint8Array(ids.length)],
    ['ids', Buffer.from(JSON.stringify(ids))],
    ['lengths', new Uint8Array(lengths.buffer)],
    ['scales', new Uint8Array(draft.scales.buffer)],
    ...facets.parts,
  ])
  if (draft.rows.length > 0) parts.set('rows', new Uint8Array(draft.rows.buffer))
  for (const [number, bucket] of buckets.entries()) parts.set(`postings/${number}`, bucket)
  return { ids, lengths, buckets: buckets.length, tagBuckets: facets.tagBuckets, parts }
}

export function encodeFacets({ tags, intervals }: FacetDraft): EncodedFacets {
  const buckets = encodeBuckets(tags)
  const parts = new Map<string, Uint8Array>()
  parts.set(`${FACET_PARTS}intervals`, Buffer.from(JSON.stringify([...intervals.keys()])))
  for (const [key, values] of intervals) {
    parts.set(`${FACET_PARTS}intervals/${key}`, new Uint8Array(Float64Array.from(values).buffer))
  }
  for (const [number, bucket] of buckets.entries())
    parts.set(`${FACET_PARTS}tags/${number}`, bucket)
  return { tagBuckets: buckets.length, parts }
}

/** Passages stored together. Each part is read when first needed, and then kept. */
export class Segment {
  #head: SegmentHead
  readonly #stride: number
  readonly #read: (part: string) => ArrayBufferLike
  readonly #buckets: (Bucket | undefined)[]
  #tagBuckets: (Bucket | undefined)[] = []
  #removed: Uint8Array | undefined
  #ids: readonly string[] | undefined
  #lengths: Uint32Array | undefined
  #scales: Float32Array | undefined
  #intervalKeys: ReadonlySet<string> | undefined
  #scan: Scan | undefined

  constructor(head: SegmentHead, stride: number, read: (part: string) => ArrayBufferLike) {
    this.#head = head
    this.#stride = stride
    this.#read = read
    this.#buckets = new Array(head.buckets)
  }

  get head(): SegmentHead {
    return this.#head
  }

  catchUp(head: SegmentHead): this {
    const isRetagged = head.retags !== this.#head.retags
    if (isRetagged || head.live !== this.#head.live) this.#removed = undefined
    if (isRetagged) {
      this.#tagBuckets = []
      this.#intervalKeys = undefined
    }
    this.#head = head
    return this
  }

  /** A new array for each version of the segment. */
  get removed(): Uint8Array {
    this.#removed ??= new Uint8Array(this.#read(REMOVED_PART))
    return this.#removed
  }

  get ids(): readonly string[] {
    this.#ids ??= this.#readStrings('ids')
    return this.#ids
  }

  get lengths(): Uint32Array {
    this.#lengths ??= new Uint32Array(this.#read('lengths'))
    return this.#lengths
  }

  get scales(): Float32Array {
    this.#scales ??= new Float32Array(this.#read('scales'))
    return this.#scales
  }

  get intervalKeys(): ReadonlySet<string> {
    this.#intervalKeys ??= new Set(this.#readStrings(`${FACET_PARTS}intervals`))
    return this.#intervalKeys
  }

  get scan(): Scan {
    this.#scan ??= createScan(this.readRows(), this.#stride)
    return this.#scan
  }

  readRows(): Uint8Array {
    return this.#stride > 0 ? new Uint8Array(this.#read('rows')) : new Uint8Array()
  }

  /** Slot, min, max, slot, min, max… */
  intervals(key: string): Float64Array {
    if (!this.intervalKeys.has(key)) return new Float64Array()
    return new Float64Array(this.#read(`${FACET_PARTS}intervals/${key}`))
  }

  bucket(number: number): Bucket {
    this.#buckets[number] ??= decodeBucket(this.#read(`postings/${number}`))
    return this.#buckets[number]
  }

  /** Includes those of removed passages. */
  postings(key: number): Uint32Array {
    return findPostings(this.bucket(bucketOf(key, this.#head.buckets)), key)
  }

  tagBucket(number: number): Bucket {
    this.#tagBuckets[number] ??= decodeBucket(this.#read(`${FACET_PARTS}tags/${number}`))
    return this.#tagBuckets[number]
  }

  tagged(key: number): Uint32Array {
    return findPostings(this.tagBucket(bucketOf(key, this.#head.tagBuckets)), key)
  }

  #readStrings(part: string): string[] {
    return JSON.parse(Buffer.from(this.#read(part)).toString())
  }
}

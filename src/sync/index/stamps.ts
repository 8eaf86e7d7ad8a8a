import { hashOf } from '../../identity/hash.js'
import type { Facets } from '../../policy/types.js'

// An entry's stamp has two halves: one for its terms and vector, and one for its facets.
const HALF = 16

export function contentStamp(...parts: string[]): string {
  return hashOf(...parts).slice(0, HALF)
}

export function facetStamp(facets: Facets): string {
  return hashOf(JSON.stringify(facets)).slice(0, HALF)
}

export function contentHalf(stamp: string): string {
  return stamp.slice(0, HALF)
}

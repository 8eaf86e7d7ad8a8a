import { randomBytes } from 'node:crypto'
import { sha256 } from '../../src/identity/hash.js'
import type { IndexAddress, Passage, SearchIndex } from '../../src/indexes/types.js'

export const DIMENSIONS = 8

export function uniqueAddress(dimensions = DIMENSIONS): IndexAddress {
  const token = randomBytes(8).toString('hex')
  return { name: `jeongbon_test_${token}`, alias: `jeongbon_test_alias_${token}`, dimensions }
}

export const idOf = (name: string) => sha256(`passage ${name}`)
export const keyOf = (document: string) => sha256(`document ${document}`)

/** The unit vector that begins with these proportions. */
export function unit(values: readonly number[], dimensions = DIMENSIONS) {
  const length = Math.hypot(...values)
  return Float32Array.from({ length: dimensions }, (_, at) => (values[at] ?? 0) / length)
}

/** A unit vector that depends only on the seed. */
export function scattered(seed: number, dimensions = DIMENSIONS) {
  const noise = (at: number) => (Math.sin((seed + 1) * 12.9898 + at * 78.233) * 43758.5453) % 1
  return unit(
    Array.from({ length: dimensions }, (_, at) => noise(at)),
    dimensions,
  )
}

interface Details {
  document?: string
  stamp?: string
  terms?: readonly string[]
  vector?: Float32Array
  tags?: readonly string[]
  intervals?: Passage['facets']['intervals']
}

export function passage(name: string, details: Details = {}): Passage {
  return {
    id: idOf(name),
    sourceKey: keyOf(details.document ?? name),
    stamp: details.stamp ?? 'first',
    terms: details.terms ?? ['leave'],
    vector: details.vector ?? unit([1]),
    facets: { tags: details.tags ?? ['all'], intervals: details.intervals ?? {} },
  }
}

export const times = <T>(count: number, make: (n: number) => T) =>
  Array.from({ length: count }, (_, n) => make(n))

export const anyOf = (...tags: string[]) => ({ tags, intervals: [] })
export const weighted = (...terms: string[]) => terms.map((term) => ({ term, weight: 1 }))

export async function entriesOf(index: SearchIndex, sourceKeys?: readonly string[]) {
  const pages = []
  for await (const page of index.entries(sourceKeys)) pages.push(page)
  return pages.flat()
}

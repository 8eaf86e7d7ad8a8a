import type { Metadata } from '../identity/types.js'
/**
 * Who may read a document. A reader needs one principal from every list, so no lists admit the
 * whole tenant and one empty list admits nobody.
 */
export type ReaderLists = readonly (readonly string[])[]

/** Who is asking. Only an operator reads past reader lists. */
export type Reader =
  | { readonly tenant: string; readonly principals: readonly string[] }
  | { readonly tenant: string; readonly operator: true }

/** Bounds on a number or a date. */
export interface Range {
  readonly gt?: string | number
  readonly gte?: string | number
  readonly lt?: string | number
  readonly lte?: string | number
}

export type FilterTerm = string | number | boolean | Range

/** Metadata filters: any term of a key may match, and every key must. */
export type Filters = Readonly<Record<string, FilterTerm | readonly FilterTerm[]>>

/**
 * The values that an index filters on. Readers and metadata both arrive in this form, so an
 * adapter knows neither. Tags and interval keys are short and match `[a-z0-9]+`.
 */
export interface Facets {
  /** Never empty. */
  readonly tags: readonly string[]
  /** The lowest and the highest value under each key. */
  readonly intervals: Readonly<Record<string, readonly [min: number, max: number]>>
}

/** Matches a passage whose interval under `key` overlaps [min, max]. Both are finite. */
export interface IntervalCondition {
  readonly key: string
  readonly min: number
  readonly max: number
}

/** Every group must match, and one tag or interval matches a group. No group is empty. */
export type FacetFilter = readonly {
  readonly tags: readonly string[]
  readonly intervals: readonly IntervalCondition[]
}[]

export type FieldType = 'string' | 'number' | 'boolean' | 'date' | 'url' | 'list'

/** The part of a connector's settings that decides readers and metadata. Rules are keyed by glob. */
export interface PolicyRules {
  readonly path?: string | undefined
  readonly readers?: Readonly<Record<string, readonly string[]>> | undefined
  readonly defaults?: Readonly<Record<string, Metadata>> | undefined
  readonly fields?:
    | Readonly<Record<string, FieldType | { type?: FieldType; required?: boolean }>>
    | undefined
  readonly effective?: string | undefined
}

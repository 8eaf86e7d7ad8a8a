export type MetadataValue =
  | string
  | number
  | boolean
  | null
  | readonly MetadataValue[]
  | { readonly [key: string]: MetadataValue }

export type Metadata = Readonly<Record<string, MetadataValue>>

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

import type { Metadata } from '../identity/types.js'
import type { Fault } from '../support/errors.js'

/** One document, as a connector lists it. */
export interface Entry {
  /** The connector's own id where there is one, else the relative path. NFC. */
  readonly id: string
  /** What path rules match: relative, with `/`, NFC. For a record, its id. */
  readonly path: string
  /** Its extension picks the format; a record's text is read as Markdown. */
  readonly fileName: string
  /**
   * Equal hints promise equal bytes, so the file need not be read. Absent where that cannot be
   * promised, as for a file written a moment ago.
   */
  readonly changeToken?: string
  /** What a record or a manifest says of it, as written: `title`, `readers` and the rest. */
  readonly fields: Metadata
  /** Rejects with a JeongbonError that names the cause. */
  read(signal?: AbortSignal): Promise<Uint8Array>
}

export interface ListingFailure extends Fault {
  /** A document id where one is known, else a place such as `rules.jsonl:12`. */
  readonly document: string
  /** The fields of each record that claimed this id, so that narrowed readers still hold. */
  readonly claims?: readonly Metadata[]
  /** The paths of those claimants, for the path rules. */
  readonly paths?: readonly string[]
}

/** A file or a folder that could not be read whole, so that its documents may only seem gone. */
export interface Gap {
  /** Its path, as in an entry. Empty for the whole source. */
  readonly within: string
  /** What its broken records still say of their readers. */
  readonly salvaged?: readonly SalvagedRecord[] | undefined
}

export interface SalvagedRecord {
  /** The id or the path that it gives. Without one, it may be any document that the gap hides. */
  readonly name?: string | undefined
  readonly fields: Metadata
}

export interface Listing {
  /** No two have the same id: an id listed twice is a failure instead. */
  readonly entries: readonly Entry[]
  /** A document named here is present but unusable, so it is neither changed nor deleted. */
  readonly failures: readonly ListingFailure[]
  /** Whether every place could be read. */
  readonly complete: boolean
  /**
   * The places that could not. Outside them, a document that is not listed is gone. An incomplete
   * listing without gaps is evidence of nothing.
   */
  readonly gaps?: readonly Gap[]
  /** Whether a manifest has a column of readers. Absent for other sources, or if it cannot be read. */
  readonly hasReadersColumn?: boolean | undefined
  /** Files passed over because no format reads them, counted by lower-case extension. */
  readonly unsupported: Readonly<Record<string, number>>
}

export interface Connector {
  /** Where it reads: a real absolute path or an `s3://` URL. */
  readonly location: string
  /** A missing root or a failed page is an incomplete listing with a failure, not a rejection. */
  list(signal?: AbortSignal): Promise<Listing>
  close(): Promise<void>
}

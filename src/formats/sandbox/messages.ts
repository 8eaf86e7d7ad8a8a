import type { ErrorCode } from '../../support/errors.js'
import type { OfficeLimits } from '../limits.js'
import type { ParsedDocument } from '../types.js'

/** A parser process's only argument, as JSON. */
export interface Setup {
  readonly limits: OfficeLimits
  readonly parentPid: number
  /** Where a converter's files go. Whichever of the two processes survives removes it. */
  readonly scratchFolder: string
}

export interface ParseRequest {
  readonly bytes: Uint8Array
  readonly fileName: string
  readonly converter?: readonly string[] | undefined
}

interface Refusal {
  readonly code: ErrorCode
  readonly message: string
  readonly hint: string
  readonly retryable: boolean
}

export type Reply = { readonly residentBytes: number } & (
  | { readonly document: ParsedDocument }
  | { readonly refusal: Refusal }
)

/** V8 and the watchdog both write these words to standard error. */
export const OUT_OF_MEMORY = 'out of memory'

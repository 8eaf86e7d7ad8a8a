import type { OpenGeneration } from '../../workspace/open-generation.js'
import type { Workspace } from '../../workspace/workspace.js'
import type { Lease } from '../queue/leases.js'

/** What a drain has done so far. */
export interface Tally {
  embedded: number
  embeddedCharacters: number
  /** Texts of new passages whose vector was stored already. */
  reused: number
}

export function emptyTally(): Tally {
  return { embedded: 0, embeddedCharacters: 0, reused: 0 }
}

/** What the stages of one leased batch of outbox rows share. */
export interface Batch {
  readonly workspace: Workspace
  /** Replaced once a server's first vectors have told the generation's dimensions. */
  generation: OpenGeneration
  readonly lease: Lease
  readonly tally: Tally
  readonly signal: AbortSignal | undefined
  /** Told how much of the batch's embedding is done, from 0 to 1. */
  onEmbedded(share: number): void
}

import { availableParallelism } from 'node:os'
import { UsageError } from '../../errors.js'

export interface OfficeLimits {
  /** For one file, its converter included. Time spent waiting for a free process does not count. */
  readonly timeoutMs: number
  /** Resident memory of one parser process, with its converter on Linux. */
  readonly memoryBytesMax: number
  /** For a file, and for a converter's output. */
  readonly fileBytesMax: number
  /** For the parts of a compressed file that are read; pictures do not count. */
  readonly unpackedBytesMax: number
  readonly processesMax: number
}

export const MEGABYTE = 1024 * 1024
export const NESTING_MAX = 500
export const TABLE_CELLS_MAX = 10_000_000

export function withDefaultLimits(given: Partial<OfficeLimits>): OfficeLimits {
  const limits: OfficeLimits = {
    timeoutMs: given.timeoutMs ?? 300_000,
    memoryBytesMax: given.memoryBytesMax ?? 2048 * MEGABYTE,
    fileBytesMax: given.fileBytesMax ?? 256 * MEGABYTE,
    unpackedBytesMax: given.unpackedBytesMax ?? 256 * MEGABYTE,
    processesMax: given.processesMax ?? availableParallelism(),
  }
  for (const [name, value] of Object.entries(limits)) {
    if (!(value >= 1 && Number.isFinite(value))) {
      throw new UsageError('BAD_PARSER_LIMIT', `The parser limit ${name} is ${value}.`, {
        hint: 'Give a number of at least 1.',
      })
    }
  }
  return limits
}

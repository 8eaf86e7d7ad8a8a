import { JeongbonError, messageOf } from '../support/errors.js'

const BUSY = 5
const READ_ONLY = 8
const IO_ERROR = 10
const CORRUPT = 11
const FULL = 13
const CANNOT_OPEN = 14
const NOT_A_DATABASE = 26

/** The driver gives no result code for a statement that returns rows, only SQLite's wording. */
const CODES_BY_WORDING: readonly [RegExp, number][] = [
  [/database is locked/, BUSY],
  [/readonly database/, READ_ONLY],
  [/disk I\/O error/, IO_ERROR],
  [/disk image is malformed/, CORRUPT],
  [/database or disk is full/, FULL],
  [/file is not a database/, NOT_A_DATABASE],
]

/** The primary result code is the low byte of the extended one. */
function resultCode(error: unknown): number | undefined {
  const { code, errcode } = Object(error) as { code?: unknown; errcode?: unknown }
  if (typeof errcode === 'number') return errcode & 0xff
  if (code !== 'ERR_SQLITE_ERROR') return undefined
  return CODES_BY_WORDING.find(([wording]) => wording.test(messageOf(error)))?.[1]
}

export function isBusy(error: unknown): boolean {
  return resultCode(error) === BUSY
}

/** Explains the faults that an operator can mend, and passes any other through. */
export function sqliteError(error: unknown, file: string): unknown {
  const explain = (code: Uppercase<string>, hint: string, retryable = false): JeongbonError =>
    new JeongbonError(code, `Cannot use the catalog ${file}: ${messageOf(error)}.`, {
      hint,
      retryable,
      cause: error,
    })

  switch (resultCode(error)) {
    case BUSY:
      return explain('CATALOG_BUSY', 'Let the other process finish, then try again.', true)
    case FULL:
    case IO_ERROR:
      return explain('DISK_FULL', 'Free some space or check the disk; nothing was lost.', true)
    case CORRUPT:
    case NOT_A_DATABASE:
      return explain('CATALOG_DAMAGED', 'Restore a backup, or sync into a new data folder.')
    case READ_ONLY:
    case CANNOT_OPEN:
      return explain('CATALOG_UNWRITABLE', 'Check --data and the permissions of that folder.')
    default:
      return error
  }
}

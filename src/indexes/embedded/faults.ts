import { JeongbonError, messageOf } from '../../support/errors.js'

/** Stored bytes that SQLite accepts but that are not what was written. */
export class Damage extends Error {}

/** Another connection is in the way, though SQLite raised no error. */
export class Busy extends Error {}

const SQLITE = {
  ERROR: 1,
  BUSY: 5,
  LOCKED: 6,
  CORRUPT: 11,
  PROTOCOL: 15,
  CONSTRAINT: 19,
  NOTADB: 26,
}

/** An error met while reading rows reaches us with SQLite's message but without its code. */
const CODES_BY_MESSAGE = new Map([
  ['database is locked', SQLITE.BUSY],
  ['database table is locked', SQLITE.LOCKED],
  ['database disk image is malformed', SQLITE.CORRUPT],
  ['locking protocol', SQLITE.PROTOCOL],
  ['file is not a database', SQLITE.NOTADB],
])

function hasSqliteCode(error: unknown, ...codes: number[]): boolean {
  const stated = (error as { errcode?: unknown } | undefined)?.errcode
  const code = stated ?? CODES_BY_MESSAGE.get(messageOf(error))
  return typeof code === 'number' && codes.includes(code & 0xff)
}

export function isBusy(error: unknown): boolean {
  return error instanceof Busy || hasSqliteCode(error, SQLITE.BUSY, SQLITE.LOCKED, SQLITE.PROTOCOL)
}

export function indexFault(path: string, cause: unknown): JeongbonError {
  if (cause instanceof JeongbonError) return cause
  if (isBusy(cause)) {
    return new JeongbonError('INDEX_BUSY', `Another process keeps the index ${path} locked.`, {
      hint: 'Wait for it to finish, then run the command again.',
      retryable: true,
      cause,
    })
  }
  // The statements are fixed, so a missing table or a broken constraint can only be damage.
  const damageCodes = [SQLITE.CORRUPT, SQLITE.NOTADB, SQLITE.ERROR, SQLITE.CONSTRAINT]
  if (cause instanceof Damage || hasSqliteCode(cause, ...damageCodes)) {
    return new JeongbonError(
      'INDEX_DAMAGED',
      `The index ${path} is damaged: ${messageOf(cause)}.`,
      {
        hint: 'Run `jeongbon check --repair` to rebuild it from the catalog.',
        cause,
      },
    )
  }
  return new JeongbonError(
    'INDEX_UNAVAILABLE',
    `Cannot use the index ${path}: ${messageOf(cause)}.`,
    {
      hint: 'Check that the data folder is writable and that its disk has space.',
      cause,
    },
  )
}

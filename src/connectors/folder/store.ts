import { constants, lstatSync, readdirSync, realpathSync, type Stats } from 'node:fs'
import { open, realpath } from 'node:fs/promises'
import { basename, dirname, join, relative, sep } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { tidyPath } from '../../policy/globs.js'
import { decodeText } from '../../support/decode.js'
import { faultOf, JeongbonError, messageOf } from '../../support/errors.js'
import { realLocation } from '../location.js'
import type { FileStore, Inventory, StoredFile, UnlistedPlace } from '../store.js'
import type { ListingFailure } from '../types.js'

/** FAT and some network shares keep times to two seconds. */
const FRESH_MS = 2_500
const NAMES_PER_TURN = 256
const PIECE_BYTES_MAX = 2 ** 20

/** Names travel as Latin-1, byte for byte: an unpacked archive can leave CP949 names on Linux. */
const rawOf = (path: string): string => Buffer.from(path).toString('latin1')
const bytesOf = (raw: string): Buffer => Buffer.from(raw, 'latin1')
const nameOf = (raw: string): string =>
  /[\x80-\xff]/.test(raw) ? decodeText(bytesOf(raw)).normalize('NFC') : raw

export interface FolderOptions {
  /** Absolute paths to leave out. */
  readonly skip?: readonly string[] | undefined
  readonly onLink?: (path: string) => void
}

/**
 * No symbolic link below the root is followed. One that stays inside would give a restricted
 * file a second name, which its path rules do not cover.
 */
export function folderStore(location: string, options: FolderOptions = {}): FileStore {
  return {
    async inventory(ignores, signal) {
      let root: string
      let stats: Stats
      try {
        root = realpathSync.native(location)
        stats = lstatSync(root)
      } catch (cause) {
        return { files: [], gaps: [gapAt(location, cause)], single: false }
      }
      if (!stats.isFile()) return walk(root, ignores, options, signal)
      const name = basename(root)
      const file = new LocalFile(rawOf(dirname(root)), rawOf(name), name.normalize('NFC'), stats)
      return { files: [file], gaps: [], single: true }
    },
    close() {},
  }
}

/** Synchronous calls, which cost a third of the promised ones, with pauses for other work. */
async function walk(
  root: string,
  ignores: (path: string) => boolean,
  { skip = [], onLink }: FolderOptions,
  signal: AbortSignal | undefined,
): Promise<Inventory> {
  const skipped = new Set(skip.map((path) => tidyPath(relative(root, realLocation(path)))))
  const files: StoredFile[] = []
  const gaps: UnlistedPlace[] = []
  const folders = [{ raw: rawOf(root), prefix: '' }]
  let visited = 0
  for (const folder of folders) {
    let rawNames: string[] = []
    try {
      rawNames = readdirSync(bytesOf(folder.raw), 'latin1')
    } catch (cause) {
      gaps.push({ ...gapAt(folder.prefix || root, cause), within: folder.prefix.slice(0, -1) })
    }
    for (const rawName of rawNames) {
      if (visited++ % NAMES_PER_TURN === 0) await nextTurn(undefined, { signal })
      const path = folder.prefix + nameOf(rawName)
      if (skipped.has(path) || ignores(path)) continue
      const raw = folder.raw.endsWith(sep) ? folder.raw + rawName : folder.raw + sep + rawName
      try {
        const stats = lstatSync(bytesOf(raw))
        if (stats.isFile()) files.push(new LocalFile(folder.raw, rawName, path, stats))
        else if (stats.isDirectory()) folders.push({ raw, prefix: `${path}/` })
        else if (stats.isSymbolicLink()) onLink?.(path)
      } catch (cause) {
        // A file that vanished while we listed may be an editor's save by rename. Report a gap, so
        // that it is not taken for deleted.
        gaps.push({ ...gapAt(path, cause), within: path })
      }
    }
  }
  return { files, gaps, single: false }
}

function stampOf({ size, mtimeMs, ctimeMs, ino }: Stats): string {
  return [size, mtimeMs, ctimeMs, ino].join(':')
}

function isFresh({ mtimeMs, ctimeMs }: Stats): boolean {
  return Date.now() - ctimeMs < FRESH_MS || Math.abs(Date.now() - mtimeMs) < FRESH_MS
}

class LocalFile implements StoredFile {
  readonly sizeBytes: number
  readonly stamp: string
  readonly fresh: boolean

  constructor(
    private readonly rawFolder: string,
    private readonly rawName: string,
    readonly path: string,
    stats: Stats,
  ) {
    this.sizeBytes = stats.size
    this.stamp = stampOf(stats)
    this.fresh = isFresh(stats)
  }

  async *stream(signal?: AbortSignal): AsyncIterable<Uint8Array> {
    try {
      if ((await realpath(bytesOf(this.rawFolder), 'latin1')) !== this.rawFolder) {
        throw new Error('its folder has become a link')
      }
      const flags = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK
      const handle = await open(bytesOf(join(this.rawFolder, this.rawName)), flags)
      try {
        for (;;) {
          signal?.throwIfAborted()
          const piece = Buffer.allocUnsafe(Math.min(this.sizeBytes + 1024, PIECE_BYTES_MAX))
          const { bytesRead } = await handle.read(piece)
          if (bytesRead === 0) break
          yield piece.subarray(0, bytesRead)
        }
        const stats = await handle.stat()
        if (stampOf(stats) !== this.stamp && isFresh(stats)) throw new Error('it is being saved')
      } finally {
        await handle.close()
      }
    } catch (cause) {
      signal?.throwIfAborted()
      throw new JeongbonError('FILE_UNREADABLE', `Cannot read ${this.path}: ${reasonOf(cause)}.`, {
        hint: 'Check that it is there and that this user may read it, then sync again.',
        retryable: true,
        cause,
      })
    }
  }
}

const REASONS: Readonly<Record<string, string>> = {
  ENOENT: 'it does not exist',
  ENOTDIR: 'it is not a folder',
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  EBUSY: 'another program has locked it',
  EISDIR: 'it is a folder',
  ELOOP: 'it is a link',
}

export function reasonOf(cause: unknown): string {
  return REASONS[(cause as NodeJS.ErrnoException).code ?? ''] ?? messageOf(cause)
}

function gapAt(place: string, cause: unknown): ListingFailure {
  const error = new JeongbonError(
    'SOURCE_UNREADABLE',
    `Cannot list ${place}: ${reasonOf(cause)}.`,
    {
      hint: 'Check the path, its mount and its permissions; until then nothing in it is deleted.',
    },
  )
  return { document: place, ...faultOf(error) }
}

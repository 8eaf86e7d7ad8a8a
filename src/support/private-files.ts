import { chmodSync, closeSync, mkdirSync, openSync, readdirSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'

const OTHERS = 0o077
/** The catalog, the cache and the indexes, with their logs. */
const OUR_NAMES = /^(?:catalog|cache|jeongbon_\w+)\.sqlite(?:-wal|-shm|-journal)?$/

/**
 * Makes an empty file that only its owner can read, unless it exists. Call it before SQLite opens
 * a database: SQLite would make it readable by everyone, and gives its logs the database's mode.
 */
export function createPrivateFile(file: string): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
  try {
    // Never opens a file that exists, since closing it would drop this process's locks on it.
    closeSync(openSync(file, 'wx', 0o600))
  } catch {
    // It exists, or SQLite is about to meet the same fault and name it.
  }
}

/**
 * Takes other users' access away from what a data folder already holds, as after an upgrade or a
 * copy. The folder itself keeps its mode, because it may hold other things: `--data .` is allowed.
 */
export function restrictDataFolder(folder: string): void {
  for (const name of namesIn(folder)) if (OUR_NAMES.test(name)) restrict(join(folder, name))
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder)
  } catch {
    return []
  }
}

function restrict(path: string): void {
  try {
    const { mode } = statSync(path)
    if (mode & OTHERS) chmodSync(path, mode & 0o700)
  } catch {
    // It is gone, another user owns it, or its file system has no modes.
  }
}

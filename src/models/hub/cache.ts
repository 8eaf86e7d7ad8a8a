import { randomUUID } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { mkdir, rename, writeFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import type { Environment } from '../../support/context.js'

/** Long enough that a holder busy converting a model is not taken for dead. */
const LOCK_STALE_MS = 15_000

export function cacheFolder(env: Environment): string {
  if (env.JEONGBON_CACHE) return resolve(env.JEONGBON_CACHE)
  const shared = env.XDG_CACHE_HOME || env.LOCALAPPDATA || join(env.HOME || homedir(), '.cache')
  return join(shared, 'jeongbon')
}

/** Readers see the whole file or none of it, even after a power cut. */
export async function writeWhole(file: string, content: string | Iterable<Uint8Array>) {
  const partial = `${file}.${randomUUID()}.part`
  await mkdir(dirname(file), { recursive: true })
  await writeFile(partial, content, { flush: true })
  await rename(partial, file)
}

/** Runs `make` unless `file` exists. Of racing processes one makes it, and the others wait. */
export async function makeOnce(file: string, make: () => Promise<void>): Promise<void> {
  if (existsSync(file)) return
  await mkdir(dirname(file), { recursive: true })
  const { default: lockfile } = await import('proper-lockfile')
  const release = await lockfile.lock(file, {
    realpath: false,
    stale: LOCK_STALE_MS,
    retries: { retries: 14_400, factor: 1, minTimeout: 250 },
    // The lock only saves work: whatever is made is checked or written whole before it is named.
    onCompromised: () => {},
  })
  try {
    if (!existsSync(file)) await make()
  } finally {
    await release().catch(() => {})
  }
}

export function readJsonIfPresent<T>(file: string): T | undefined {
  if (!existsSync(file)) return undefined
  try {
    return JSON.parse(readFileSync(file, 'utf8'))
  } catch (cause) {
    throw new Error(`${file} is not readable JSON`, { cause })
  }
}

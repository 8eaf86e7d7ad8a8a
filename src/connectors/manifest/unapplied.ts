import { posix } from 'node:path'
import type { Metadata } from '../../identity/types.js'
import { tidyPath } from '../../policy/globs.js'
import { isReadersKey } from '../../policy/readers.js'
import { keyAmong } from '../listing.js'
import { readWhole, type StoredFile } from '../store.js'
import { type ManifestRow, PATH_KEYS, readManifest } from './rows.js'

/**
 * The readers that manifests inside a synced folder give their files, by lower-case path. Syncing
 * the folder instead of its manifest is an easy slip, and must not publish what that restricts.
 */
export async function readersInManifests(
  manifests: readonly StoredFile[],
  signal: AbortSignal | undefined,
): Promise<Map<string, Metadata>> {
  const byPath = new Map<string, Metadata>()
  for (const manifest of manifests) {
    for (const { fields } of await rowsOf(manifest, signal)) {
      const written = fields[keyAmong(fields, PATH_KEYS) ?? 'path']
      const stated = Object.entries(fields).filter(([key]) => isReadersKey(key))
      if (typeof written !== 'string' || stated.length === 0) continue
      const path = posix.join(posix.dirname(manifest.path), tidyPath(written.trim())).toLowerCase()
      byPath.set(path, { ...byPath.get(path), ...Object.fromEntries(stated) })
    }
  }
  return byPath
}

/** Other programs name their files `manifest.json` too, so one that is no list of files is no fault. */
async function rowsOf(file: StoredFile, signal: AbortSignal | undefined): Promise<ManifestRow[]> {
  try {
    return readManifest(await readWhole(file, signal), file.path)
  } catch {
    signal?.throwIfAborted()
    return []
  }
}

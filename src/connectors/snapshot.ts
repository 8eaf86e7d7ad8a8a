import { folderStore } from './folder/store.js'
import { sourceOf } from './location.js'
import { selectionOf } from './selection.js'
import type { ConnectorSettings } from './settings.js'
import type { StoredFile } from './store.js'

interface FileState extends Pick<StoredFile, 'stamp' | 'sizeBytes'> {
  /** A place that could not be listed, or the manifest. Neither is under a file's path. */
  readonly apart?: true
}

/** A folder's files at one moment, by path. */
export type Snapshot = ReadonlyMap<string, FileState>

export async function snapshotOf(
  settings: ConnectorSettings,
  skip: readonly string[] | undefined,
  signal: AbortSignal | undefined,
): Promise<Snapshot> {
  const { root, manifest } = sourceOf(settings)
  const { ignores, selects } = selectionOf(settings)
  const { files, gaps, single } = await folderStore(root, { skip }).inventory(ignores, signal)
  const snapshot = new Map<string, FileState>()
  for (const { path, stamp, sizeBytes } of files) {
    if (!single && !selects(path)) continue
    // Two forms of one name share a path, and a change to either counts.
    const twin = snapshot.get(path)
    snapshot.set(path, {
      stamp: (twin?.stamp ?? '') + stamp,
      sizeBytes: Math.min(sizeBytes, twin?.sizeBytes ?? sizeBytes),
    })
  }
  for (const { document, code } of gaps) {
    snapshot.set(document, { stamp: code, sizeBytes: 0, apart: true })
  }
  if (manifest) snapshot.set(manifest, await fileStateOf(manifest))
  return snapshot
}

/** The files that have vanished or shrunk since the snapshot, as they do in the middle of a save. */
export function pathsBeingSaved(settled: Snapshot, files: readonly StoredFile[]): Set<string> {
  const sizes = new Map(files.map(({ path, sizeBytes }) => [path, sizeBytes]))
  const paths = new Set<string>()
  for (const [path, { sizeBytes, apart }] of settled) {
    if (!apart && (sizes.get(path) ?? -1) < sizeBytes) paths.add(path)
  }
  return paths
}

export async function manifestChanged(settled: Snapshot, manifest: string): Promise<boolean> {
  return (await fileStateOf(manifest)).stamp !== settled.get(manifest)?.stamp
}

async function fileStateOf(location: string): Promise<FileState> {
  const { files, single } = await folderStore(location).inventory(() => true)
  const { stamp = '', sizeBytes = 0 } = (single && files[0]) || {}
  return { stamp, sizeBytes, apart: true }
}

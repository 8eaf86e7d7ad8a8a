import { sha256 } from '../../identity/hash.js'
import { tidyPath } from '../../policy/globs.js'
import { groupBy } from '../../support/collections.js'
import { faultOf } from '../../support/errors.js'
import { entryOf, isSupported, unsupportedFault } from '../files.js'
import { flattened } from '../jsonl/records.js'
import { documentId, keyAmong, type ListingDraft } from '../listing.js'
import type { Selection } from '../selection.js'
import type { ConnectorSettings } from '../settings.js'
import type { Inventory, StoredFile } from '../store.js'
import { type ManifestRow, PATH_KEYS } from './rows.js'

export interface Manifest {
  readonly name: string
  readonly rows: readonly ManifestRow[]
}

/**
 * The manifest alone says what is published, so a folder that cannot be listed fails only the
 * rows inside it. A row is looked up among the listed files, and so cannot lead outside the root.
 */
export function listManifest(
  manifest: Manifest,
  { files, gaps }: Inventory,
  { settings, selection }: { settings: ConnectorSettings; selection: Selection },
  draft: ListingDraft,
): void {
  const byLowerPath = groupBy(files, (file) => file.path.toLowerCase())

  function addRow({ fields: row, problem }: ManifestRow, place: string): void {
    const pathKey = keyAmong(row, PATH_KEYS) ?? 'path'
    const idKey = keyAmong(row, ['id', '_id', '문서id', '아이디']) ?? 'id'
    const { [pathKey]: writtenPath, [idKey]: writtenId, ...rest } = row
    const wanted = typeof writtenPath === 'string' ? tidyPath(writtenPath.trim()) : ''
    if (wanted === '') {
      const message = `${place} has no "path". Name the file that the row is about.`
      draft.gap({ document: place, code: 'MANIFEST_UNREADABLE', message })
      return
    }

    const found = preferExact(byLowerPath.get(wanted.toLowerCase()) ?? [], wanted)
    const path = found[0]?.path ?? wanted
    const id = documentId(writtenId === '' ? path : (writtenId ?? path), place)
    const about = { id, path, fields: flattened(rest) }
    if (problem) {
      const message = `${place} ${problem}. Put a cell that holds the separator in quotes.`
      // The readers cannot be trusted, nor can the id, so no other document counts as gone.
      draft.refuse({ id, path, fields: { readers: [] } }, place, {
        code: 'MANIFEST_UNREADABLE',
        message,
      })
      draft.markIncomplete()
    } else if (!selection.selects(path)) {
      return
    } else if (found.length === 0) {
      const cause = gaps[0]?.message ?? 'Hidden files and links do not count. Mend or drop the row.'
      const message = `${place} lists ${path}, but there is no such file. ${cause}`
      draft.refuse(about, place, { code: 'FILE_MISSING', message })
    } else if (!isSupported(settings, path)) {
      draft.refuse(about, place, unsupportedFault(path))
    } else {
      for (const entry of found.map((file) => entryOf(file))) {
        const hint = entry.changeToken && sha256(JSON.stringify([entry.changeToken, row]))
        draft.add({ ...entry, ...about, changeToken: hint }, found.length > 1 ? path : place)
      }
    }
  }

  if (manifest.rows.length > 0) {
    draft.hasReadersColumn = manifest.rows.some((row) => row.hasReadersColumn)
  }
  for (const row of manifest.rows) {
    const place = `${manifest.name}:${row.number}`
    try {
      addRow(row, place)
    } catch (error) {
      draft.gap({ document: place, ...faultOf(error) })
    }
  }
}

/** A manifest made on Windows may spell a name in another case than the disk does. */
function preferExact(alike: readonly StoredFile[], path: string): readonly StoredFile[] {
  const exact = alike.filter((file) => file.path === path)
  return exact.length > 0 ? exact : alike
}

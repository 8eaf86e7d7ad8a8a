import type { Metadata } from '../../identity/types.js'
import { tidyPath } from '../../policy/globs.js'
import { isReadersKey } from '../../policy/readers.js'
import { decodeText } from '../../support/decode.js'
import { JeongbonError } from '../../support/errors.js'
import { readTable } from '../../support/table.js'
import { salvageRecord } from '../jsonl/salvage.js'
import { keyAmong } from '../listing.js'
import type { SalvagedRecord } from '../types.js'

export const PATH_KEYS = [
  ...['path', 'filepath', 'file', 'filename'],
  ...['경로', '파일경로', '파일', '파일명', '파일이름'],
]
const LIST_KEYS = ['documents', 'files', 'items', '문서']

export interface ManifestRow {
  /** The line of a table, or the position in a JSON list. */
  readonly number: number
  readonly fields: Metadata
  /** Whether it has a place for readers, filled in or not. */
  readonly hasReadersColumn: boolean
  /** Why the row's cells cannot be trusted to be under the right names. */
  readonly problem?: string | undefined
}

export function readManifest(bytes: Uint8Array, name: string): ManifestRow[] {
  return /\.json$/i.test(name) ? jsonRows(bytes, name) : tableRows(bytes, name)
}

/** What the rows of a JSON manifest that cannot be parsed still say of their readers. */
export function salvageManifest(bytes: Uint8Array, name: string): SalvagedRecord[] {
  if (!/\.json$/i.test(name)) return []
  return decodeText(bytes)
    .split(/\}[\s,]*\{/)
    .flatMap((row) => salvageRecord(`{${row}}`, PATH_KEYS))
    .map(({ name: path, fields }) => ({ name: path && tidyPath(path), fields }))
}

function jsonRows(bytes: Uint8Array, name: string): ManifestRow[] {
  let root: unknown
  try {
    root = JSON.parse(decodeText(bytes))
  } catch (cause) {
    // The parser's own message quotes the file, which may hold restricted titles.
    const position = / at position \d+/.exec(String(cause))?.[0] ?? ''
    throw unreadable(name, `is not valid JSON${position} (cut short, a comment, a stray comma?)`)
  }
  let list = root
  if (isObject(root)) {
    const stray = Object.keys(root).find(isReadersKey)
    if (stray) throw unreadable(name, `has "${stray}" outside its rows, where it would not apply`)
    list = root[keyAmong(root, LIST_KEYS) ?? '']
  }
  if (!Array.isArray(list)) throw unreadable(name, 'holds no list of documents')
  return list.map((row, at) => ({
    number: at + 1,
    fields: isObject(row) ? row : { path: row },
    hasReadersColumn: isObject(row) && Object.keys(row).some(isReadersKey),
  }))
}

/** An empty cell says nothing, so an empty readers cell leaves the document to other rules. */
function tableRows(bytes: Uint8Array, name: string): ManifestRow[] {
  const { header, rows } = readTable(bytes, { columns: PATH_KEYS })
  const named = header.filter(Boolean)
  if (new Set(named).size < named.length) throw unreadable(name, 'has two columns of one name')
  const hasReaders = header.some(isReadersKey)
  return rows.map(({ line, cells, ragged }) => ({
    number: line,
    hasReadersColumn: hasReaders,
    fields: Object.fromEntries(
      cells.map((cell, at) => [header[at], cell]).filter(([key, cell]) => key && cell),
    ),
    problem: problemOf(
      cells,
      ragged && (hasReaders || cells.some((cell, at) => cell && !header[at])),
    ),
  }))
}

function problemOf(cells: readonly string[], misaligned: boolean | undefined): string | undefined {
  // An open quote swallows the rows below it, which would then count as dropped.
  if (cells.some((cell) => cell.startsWith('"') && cell.includes('\n'))) {
    return 'opens a quote that it does not close'
  }
  return misaligned ? 'has more or fewer cells than the header' : undefined
}

function isObject(value: unknown): value is Metadata {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

function unreadable(name: string, problem: string): JeongbonError {
  return new JeongbonError('MANIFEST_UNREADABLE', `The manifest ${name} ${problem}.`, {
    hint: 'List each file once, with its "path" and, if you like, "id", "title", "readers" and metadata.',
  })
}

import { sha256 } from '../../identity/hash.js'
import type { Metadata, MetadataValue } from '../../identity/types.js'
import { isReadersKey } from '../../policy/readers.js'
import { faultOf } from '../../support/errors.js'
import { readJsonLines } from '../../support/lines.js'
import { documentId, keyAmong, type ListingDraft } from '../listing.js'
import type { StoredFile } from '../store.js'

const UTF8 = new TextEncoder()

interface RecordFile {
  /** Path rules see a record as this and its id. */
  readonly prefix: string
  readonly selects: (id: string) => boolean
}

/** Adds a document for each line. */
export async function listRecords(
  file: StoredFile,
  scope: RecordFile,
  draft: ListingDraft,
  signal: AbortSignal | undefined,
): Promise<void> {
  try {
    for await (const result of readJsonLines(file.stream(signal))) {
      const place = `${file.path}:${result.line}`
      try {
        if ('fault' in result) draft.gap({ document: place, ...result.fault })
        else addRecord(result.value as Metadata, scope, place, draft)
      } catch (error) {
        draft.gap({ document: place, ...faultOf(error) })
      }
    }
  } catch (error) {
    draft.gap({ document: file.path, ...faultOf(error) })
  }
  signal?.throwIfAborted()
}

function addRecord(record: Metadata, scope: RecordFile, place: string, draft: ListingDraft): void {
  const idKey = keyAmong(record, ['id', '_id']) ?? 'id'
  const textKey = keyAmong(record, ['text']) ?? 'text'
  const { [idKey]: writtenId, [textKey]: text, ...rest } = record
  const id = documentId(writtenId, place)
  if (!scope.selects(id)) return
  const about = { id, path: scope.prefix + id, fields: flattened(rest) }
  if (typeof text !== 'string') {
    const message = `${place} has no "text". Give the record its text as a string.`
    draft.refuse(about, place, { code: 'RECORD_UNREADABLE', message })
    return
  }
  // As bytes the text lies outside the JavaScript heap, which a large file would fill.
  // Buffer.from would share a pool with the raw lines, and so keep those alive too.
  const bytes = UTF8.encode(text)
  const hint = sha256(sha256(bytes) + JSON.stringify(rest))
  draft.add({ ...about, fileName: `${id}.md`, changeToken: hint, read: readerOf(bytes) }, place)
}

function readerOf(bytes: Uint8Array): () => Promise<Uint8Array> {
  return async () => new Uint8Array(bytes)
}

/** Lifts a nested `metadata` object. The outer value wins, but both reader lists hold. */
export function flattened(fields: Metadata): Metadata {
  const key = keyAmong(fields, ['metadata']) ?? 'metadata'
  if (fields[key] === undefined) return fields
  const { [key]: written, ...outer } = fields
  const nested = typeof written === 'string' ? objectIn(written) : written
  if (typeof nested !== 'object' || nested === null || Array.isArray(nested)) return fields
  const lifted = Object.entries(nested).map(([name, value]): [string, MetadataValue] => [
    isReadersKey(name) && Object.hasOwn(outer, name) ? `metadata.${name}` : name,
    value,
  ])
  const isBlank = (name: string): boolean => outer[name] === '' && !isReadersKey(name)
  return Object.fromEntries([
    ...Object.entries(outer),
    ...lifted.filter(([name]) => !Object.hasOwn(outer, name) || isBlank(name)),
  ])
}

/** A table's cell holds an object as JSON text. If that is broken, it may have named readers. */
function objectIn(text: string): MetadataValue {
  if (!text.trimStart().startsWith('{')) return text
  try {
    return JSON.parse(text)
  } catch {
    return { readers: null }
  }
}

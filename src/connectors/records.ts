import { faultOf } from '../errors.js'
import { sha256 } from '../identity/hash.js'
import { isReadersKey } from '../policy/readers.js'
import type { Metadata, MetadataValue } from '../policy/types.js'
import { readJsonLines } from '../support/lines.js'
import { documentId, keyAmong, type ListingDraft } from './listing.js'
import type { StoredFile } from './store.js'

/** Adds a document for each line. Path rules see a record as `prefix` and its id. */
export async function listRecords(
  file: StoredFile,
  prefix: string,
  draft: ListingDraft,
  signal: AbortSignal | undefined,
): Promise<void> {
  try {
    for await (const result of readJsonLines(file.stream(signal))) {
      const place = `${file.path}:${result.line}`
      try {
        if ('fault' in result) draft.gap({ document: place, ...result.fault })
        else addRecord(result.value as Metadata, prefix, place, draft)
      } catch (error) {
        draft.gap({ document: place, ...faultOf(error) })
      }
    }
  } catch (error) {
    draft.gap({ document: file.path, ...faultOf(error) })
  }
  signal?.throwIfAborted()
}

function addRecord(record: Metadata, prefix: string, place: string, draft: ListingDraft): void {
  const idKey = keyAmong(record, ['id', '_id']) ?? 'id'
  const textKey = keyAmong(record, ['text']) ?? 'text'
  const { [idKey]: writtenId, [textKey]: text, ...rest } = record
  const id = documentId(writtenId, place)
  const about = { id, path: prefix + id, fields: flattened(rest) }
  if (typeof text !== 'string') {
    const message = `${place} has no "text". Give the record its text as a string.`
    draft.refuse(about, place, { code: 'RECORD_UNREADABLE', message })
    return
  }
  // As bytes the text lies outside the JavaScript heap, which a large file would fill.
  const bytes = Buffer.from(text)
  const hint = sha256(JSON.stringify(record))
  draft.add({ ...about, fileName: `${id}.md`, hint, read: readerOf(bytes) }, place)
}

function readerOf(bytes: Uint8Array): () => Promise<Uint8Array> {
  return async () => new Uint8Array(bytes)
}

/** Lifts a nested `metadata` object. The outer value wins, but both reader lists hold. */
export function flattened(fields: Metadata): Metadata {
  const key = keyAmong(fields, ['metadata']) ?? 'metadata'
  const { [key]: nested, ...outer } = fields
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

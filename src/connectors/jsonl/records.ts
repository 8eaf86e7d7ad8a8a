import { sha256 } from '../../identity/hash.js'
import type { Metadata, MetadataValue } from '../../identity/types.js'
import { isReadersKey } from '../../policy/readers.js'
import { type Fault, faultOf } from '../../support/errors.js'
import { readJsonLines } from '../../support/lines.js'
import { documentId, keyAmong, type ListingDraft } from '../listing.js'
import type { StoredFile } from '../store.js'
import type { SalvagedRecord } from '../types.js'
import { salvageRecord } from './salvage.js'

const ID_KEYS = ['id', '_id']
const UTF8 = new TextEncoder()

interface RecordFile {
  /** What stands before a record's id in the path that path rules match. */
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
  // Whatever is wrong with this file says nothing about the documents of any other.
  const within = scope.prefix.slice(0, -1)
  let isEmpty = true
  try {
    for await (const result of readJsonLines(file.stream(signal), { keepsBadText: true })) {
      isEmpty = false
      const place = `${file.path}:${result.line}`
      if ('fault' in result) {
        draft.gap({ document: place, ...result.fault }, { within, salvaged: salvageLine(result) })
        continue
      }
      const record = result.value as Metadata
      try {
        addRecord(record, scope, place, draft)
      } catch (error) {
        const salvaged = salvageRecord(JSON.stringify(record), [])
        draft.gap({ document: place, ...faultOf(error) }, { within, salvaged })
      }
    }
    // Where the file is the whole source, the guard against mass deletion covers this.
    if (isEmpty && within) {
      const message = `${file.path} holds no records. If it is being saved, sync again. To delete its documents, remove the file.`
      draft.gap({ document: file.path, code: 'FILE_EMPTY', message }, { within })
    }
  } catch (error) {
    draft.gap({ document: file.path, ...faultOf(error) }, { within })
  }
  signal?.throwIfAborted()
}

function salvageLine({ fault, text = '' }: { fault: Fault; text?: string }): SalvagedRecord[] {
  // An overlong line is never read, and may have named readers. Treat it as naming nobody.
  if (fault.code === 'LINE_TOO_LONG') return [{ fields: { readers: [] } }]
  return salvageRecord(text, ID_KEYS)
}

function addRecord(record: Metadata, scope: RecordFile, place: string, draft: ListingDraft): void {
  const idKey = keyAmong(record, ID_KEYS) ?? 'id'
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

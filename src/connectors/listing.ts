import { posix } from 'node:path'
import { textFormatOf } from '../formats/table.js'
import type { Metadata } from '../identity/types.js'
import { foldKey } from '../policy/fields.js'
import { groupBy } from '../support/collections.js'
import { type Fault, JeongbonError } from '../support/errors.js'
import type { Entry, Gap, Listing, ListingFailure, SalvagedRecord } from './types.js'

const ID_BYTES_MAX = 2_048
const PLACES_SHOWN = 3
/** Past this many bad lines the file is something else, and more messages say nothing new. */
const GAPS_MAX = 1_000

/** A file, record or row with a document's id. `place` names it in messages. */
type ListedItem = { readonly id: string; readonly place: string } & (
  | { readonly entry: Entry }
  | { readonly fault: Fault; readonly path: string; readonly fields: Metadata }
)

/** Gathers what a source holds, and reports ids that more than one thing has. */
export class ListingDraft {
  readonly #items: ListedItem[] = []
  readonly #gaps: ListingFailure[] = []
  #gapsLeftOut = 0
  readonly #salvagedByPlace = new Map<string, SalvagedRecord[]>()
  readonly #unsupported = new Map<string, number>()
  hasReadersColumn: boolean | undefined

  add(entry: Entry, place: string): void {
    this.#items.push({ id: entry.id, place, entry })
  }

  /** A document that is there but unusable. The rest of the listing still counts as complete. */
  refuse(about: Pick<Entry, 'id' | 'path' | 'fields'>, place: string, fault: Fault): void {
    this.#items.push({ ...about, place, fault })
  }

  /** A place where unknown documents may be: by default, anywhere in the source. */
  gap(failure: ListingFailure, gap?: Gap): void {
    if (this.#gaps.length < GAPS_MAX || failure.statedFields) this.#gaps.push(failure)
    else this.#gapsLeftOut++
    this.markIncomplete(gap)
  }

  markIncomplete({ within, salvaged = [] }: Gap = { within: '' }): void {
    const all = this.#salvagedByPlace.get(within) ?? []
    for (const record of salvaged) all.push(record)
    this.#salvagedByPlace.set(within, all)
  }

  passOver(path: string): void {
    const extension = posix.extname(path).toLowerCase()
    this.#unsupported.set(extension, (this.#unsupported.get(extension) ?? 0) + 1)
  }

  async finish(signal?: AbortSignal): Promise<Listing> {
    const entries: Entry[] = []
    const failures = [...this.#gaps]
    if (this.#gapsLeftOut > 0) {
      const message = `${this.#gapsLeftOut} more places cannot be read. Mend those named first.`
      failures.push({ document: '…', code: 'SOURCE_UNREADABLE', message })
    }
    for (const [id, items] of groupBy(this.#items, (item) => item.id)) {
      const first = items[0] as ListedItem
      if (items.length > 1) failures.push(await failureOf(id, items, repeated(items), signal))
      else if ('fault' in first) failures.push(await failureOf(id, items, first.fault, signal))
      else entries.push(first.entry)
    }
    const unsupported = Object.fromEntries(this.#unsupported)
    const gaps = Array.from(this.#salvagedByPlace, ([within, salvaged]) => ({ within, salvaged }))
    return {
      entries,
      failures,
      complete: gaps.length === 0,
      gaps,
      unsupported,
      hasReadersColumn: this.hasReadersColumn,
    }
  }
}

async function failureOf(
  document: string,
  items: readonly ListedItem[],
  fault: Fault,
  signal: AbortSignal | undefined,
): Promise<ListingFailure> {
  const statedFields: Metadata[] = []
  const paths = new Set<string>()
  for (const item of items) {
    const { fields, path } = 'entry' in item ? item.entry : item
    statedFields.push(fields)
    paths.add(path)
    if (!('entry' in item)) continue
    // Front matter that cannot be read may have named readers, so it counts as naming nobody.
    const frontMatter = await frontMatterOf(item.entry, signal).catch(() => ({ readers: [] }))
    if (Object.keys(frontMatter).length > 0) statedFields.push(frontMatter)
  }
  signal?.throwIfAborted()
  return { document, ...fault, statedFields, paths: [...paths] }
}

function repeated(items: readonly ListedItem[]): Fault {
  const places = items.map((item) => item.place)
  if (new Set(places).size === 1) {
    const message = `${places[0]} names ${places.length} files, whose names differ only in Unicode form, encoding or case (one may come from macOS). Keep one of them.`
    return { code: 'DUPLICATE_NAME', message }
  }
  const shown = places.slice(0, PLACES_SHOWN).join(', ')
  const message = `${places.length} documents have this id: ${shown}. Give each its own.`
  return { code: 'DUPLICATE_ID', message }
}

export async function frontMatterOf(entry: Entry, signal?: AbortSignal): Promise<Metadata> {
  if (!textFormatOf(entry.fileName)) return {}
  const { readFrontMatter } = await import('../formats/front-matter.js')
  return readFrontMatter(await entry.read(signal), entry.fileName)
}

/** The key under which `fields` has the first of these names, in whatever case or spacing. */
export function keyAmong(fields: object, names: readonly string[]): string | undefined {
  for (const name of names) {
    if (Object.hasOwn(fields, name)) return name
  }
  const byFolded = new Map(Object.keys(fields).map((key) => [foldKey(key), key]))
  return names.map((name) => byFolded.get(foldKey(name))).find((key) => key !== undefined)
}

export function documentId(value: unknown, place: string): string {
  const id = Number.isSafeInteger(value) ? String(value) : value
  if (typeof id === 'string' && id.trim() !== '' && id.isWellFormed() && !id.includes('\0')) {
    if (Buffer.byteLength(id) <= ID_BYTES_MAX) return id.normalize('NFC').trim()
  }
  throw new JeongbonError('ID_UNREADABLE', `${place} has no usable id.`, {
    hint: `Give it an "id" of up to ${ID_BYTES_MAX} bytes, in quotes unless it is a small whole number.`,
  })
}

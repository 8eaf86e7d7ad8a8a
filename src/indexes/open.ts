import type { Context } from '../support/context.js'
import { UsageError } from '../support/errors.js'
import { openEmbeddedIndex } from './embedded/index.js'
import { keywordAddressOf, pairIndexes } from './paired.js'
import { INDEX_SERVERS } from './registry.js'
import { retrying } from './retrying.js'
import { type IndexSettings, urlsOf } from './settings.js'
import type { IndexAddress, SearchIndex } from './types.js'

/** Where the catalog is, for an index that lives beside it. */
export interface IndexPlace {
  readonly folder: string
  readonly catalogUrl?: string | undefined
}

/** What the module of each kind of server exports. */
interface Adapter {
  open(settings: IndexSettings, address: IndexAddress, context: Context): Promise<SearchIndex>
  probe(settings: IndexSettings, context: Context, needsVectors: boolean): Promise<string>
}

/**
 * An index that serves keywords and, if the address has dimensions, vectors, and that repeats a
 * call a few times after a retryable error. Opening sends no request.
 */
export async function openIndex(
  settings: IndexSettings,
  address: IndexAddress,
  place: IndexPlace,
  context: Context,
): Promise<SearchIndex> {
  const index = await openAdapter(settings, address, place, context)
  if (index.supports.keyword) return retrying(index)

  const keywords = await openAdapter(
    { type: place.catalogUrl ? 'postgres' : 'embedded', timeoutMs: settings.timeoutMs },
    keywordAddressOf(address),
    place,
    context,
  )
  if (address.dimensions > 0) return retrying(pairIndexes(keywords, index))
  await index.close()
  return retrying(keywords)
}

/**
 * One line about a working index server, such as "OpenSearch 3.5.0, green". Otherwise it rejects,
 * without retrying, with a JeongbonError whose hint says what to fix. Changes nothing.
 */
export async function probeIndex(
  settings: IndexSettings,
  place: IndexPlace,
  context: Context,
  { needsVectors = true }: { needsVectors?: boolean } = {},
): Promise<string> {
  if (settings.type === 'embedded') return `embedded, in ${place.folder}`
  const adapter: Adapter = await INDEX_SERVERS[settings.type].load()
  return adapter.probe(withUrl(settings, place), context, needsVectors)
}

async function openAdapter(
  settings: IndexSettings,
  address: IndexAddress,
  place: IndexPlace,
  context: Context,
): Promise<SearchIndex> {
  if (settings.type === 'embedded') return openEmbeddedIndex(place.folder, address)
  const adapter: Adapter = await INDEX_SERVERS[settings.type].load()
  return adapter.open(withUrl(settings, place), address, context)
}

function withUrl(settings: IndexSettings, { catalogUrl }: IndexPlace): IndexSettings {
  if (urlsOf(settings).length > 0) return settings
  if (settings.type === 'postgres' && catalogUrl) return { ...settings, url: catalogUrl }
  throw new UsageError('CONFIG_INVALID', `The ${settings.type} index has no URL.`, {
    hint: 'Set index.url. A postgres index can also share the URL in `catalog`.',
  })
}

import type { Schemas } from '@qdrant/js-client-rest'
import { batches, unique } from '../../support/collections.js'
import type { Context } from '../../support/context.js'
import { statusFault, strangerFault, vanishedFault } from '../remote/faults.js'
import { componentsOf, writeBatches } from '../remote/write-batches.js'
import type { IndexSettings } from '../settings.js'
import type { IndexAddress, IndexEntry, SearchIndex } from '../types.js'
import { openQdrant } from './client.js'
import { filterOf, PAYLOAD_INDEXES, pointIdOf, pointOf } from './points.js'

const BATCH_POINTS_MAX = 1000
const ENTRY_FIELDS = ['id', 'sourceKey', 'stamp', 'dimensions', 'tags']
/** Without `wait` a write is only queued, and without an ordering replicas may disagree. */
const DURABLY = { wait: true, ordering: 'medium' } as const

/** Serves vectors only. */
export async function open(
  settings: IndexSettings,
  address: IndexAddress,
  context: Context,
): Promise<SearchIndex> {
  const { endpoint, routes, send, close } = await openQdrant(settings, context)
  const collection = { collection_name: address.name }
  let isPrepared = false

  /**
   * Creates the collection and its payload indexes. It runs before each process's first write, in
   * case whoever created the collection died before adding those.
   */
  async function prepare(signal?: AbortSignal): Promise<void> {
    const existing = await send(routes.getCollection, collection, signal)
    if (!existing) {
      const definition = {
        vectors: { size: address.dimensions, distance: 'Cosine' },
        shard_number: settings.shards,
        replication_factor: settings.replicas === undefined ? undefined : settings.replicas + 1,
      } as const
      await send(routes.createCollection, { ...collection, ...definition }, signal)
    }
    for (const [field_name, field_schema] of Object.entries(PAYLOAD_INDEXES)) {
      if (existing?.result?.payload_schema[field_name]) continue
      const request = { ...collection, ...DURABLY, field_name, field_schema }
      await send(routes.createFieldIndex, request, signal)
    }
    isPrepared = true
  }

  /** False if the collection is missing. Even a write that waits can return unfinished. */
  function wasApplied(reply: { result?: Schemas['UpdateResult'] } | undefined): boolean {
    if (reply && reply.result?.status !== 'completed') {
      throw statusFault(endpoint, 408, `the write ended as ${reply.result?.status}`)
    }
    return reply !== undefined
  }

  async function* entriesMatching(filter: Schemas['Filter'] | undefined, signal?: AbortSignal) {
    const request = { ...collection, filter, limit: BATCH_POINTS_MAX, with_payload: ENTRY_FIELDS }
    let offset: Schemas['ScrollRequest']['offset']
    do {
      const reply = await send(routes.scrollPoints, { ...request, offset }, signal)
      const points = reply?.result?.points ?? []
      if (points.length > 0) yield points.map(({ payload }) => payload as unknown as IndexEntry)
      offset = reply?.result?.next_page_offset
    } while (offset)
  }

  return {
    supports: { keyword: false, vector: true },
    close,

    async upsert(passages, signal) {
      for (const batch of writeBatches(passages, BATCH_POINTS_MAX)) {
        const request = { ...collection, ...DURABLY, points: batch.map(pointOf) }
        if (isPrepared && wasApplied(await send(routes.upsertPoints, request, signal))) continue
        isPrepared = false
        await prepare(signal)
        if (wasApplied(await send(routes.upsertPoints, request, signal))) continue
        throw vanishedFault(endpoint, address.name)
      }
    },

    async remove(ids, signal) {
      for (const points of batches(ids.map(pointIdOf), BATCH_POINTS_MAX)) {
        wasApplied(await send(routes.deletePoints, { ...collection, ...DURABLY, points }, signal))
      }
    },

    async *entries(sourceKeys, signal) {
      if (!sourceKeys) yield* entriesMatching(undefined, signal)
      for (const any of batches(unique(sourceKeys ?? []), BATCH_POINTS_MAX)) {
        yield* entriesMatching({ must: [{ key: 'sourceKey', match: { any } }] }, signal)
      }
    },

    async count(signal) {
      const reply = await send(routes.countPoints, { ...collection, exact: true }, signal)
      return reply?.result?.count ?? 0
    },

    async search(query, signal) {
      if (!('vector' in query) || query.limit < 1) return []
      const request = {
        ...collection,
        query: componentsOf(query.vector),
        filter: filterOf(query),
        limit: query.limit,
        with_payload: ['id'],
      }
      const points = (await send(routes.queryPoints, request, signal))?.result?.points ?? []
      return points.map(({ payload, score }) => ({ id: String(payload?.id), score }))
    },

    async publish(signal) {
      await prepare(signal)
      // Creating an alias that exists moves it, in one step.
      const actions = [{ create_alias: { ...collection, alias_name: address.alias } }]
      const moved = await send(routes.updateAliases, { actions }, signal)
      if (!moved) throw vanishedFault(endpoint, address.name)
    },

    // Qdrant has no call for this; its optimiser rewrites segments when it sees fit.
    async compact() {},

    async drop(signal) {
      await send(routes.deleteCollection, collection, signal)
    },
  }
}

export async function probe(settings: IndexSettings, context: Context): Promise<string> {
  const { endpoint, routes, send, close } = await openQdrant(settings, context)
  try {
    const about = await send(routes.root, {}, undefined)
    if (!about?.title?.includes('qdrant')) throw strangerFault(endpoint)
    // The root answers without an API key.
    await send(routes.getCollections, {}, undefined)
    return `Qdrant ${about.version}`
  } finally {
    await close()
  }
}

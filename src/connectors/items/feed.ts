// Follows a change feed.
//
// The catalog keeps what the feed has said of each document, without the content. A page of changes
// and its cursor enter that list in one commit, so a kill can lose neither without the other. The
// sync then reads the list as it would a folder's listing. That is why a download that failed, a
// held document or an edited path rule needs no help from the feed.
//
// Each listing from the start (the first, or one after the cursor expired) is a new round. When the
// feed ends, the items that no page of the round has named are gone.
import { type FeedStep, type FeedStore, NEW_FEED } from '../../catalog/feeds.js'
import type { Connector } from '../port.js'
import { checkPage, connectorInvalid, type Item, idOf } from './check.js'

type Feed = Extract<Connector, { changes: unknown; list?: undefined }>

export interface FollowedFeed {
  readonly items: readonly Item[]
  /** Where the feed broke off: why, and the ids that it had deleted by then. */
  readonly brokeOff?: { readonly error: unknown; readonly deleted: readonly string[] }
}

/** `source` names what the cursor is good for. Without a store, it lists from the start. */
export async function followFeed(
  feed: Feed,
  source: string,
  store: FeedStore | undefined,
  signal: AbortSignal | undefined,
): Promise<FollowedFeed> {
  for (;;) {
    const followed = await followFromStored(feed, source, store, signal)
    if (followed) return followed
  }
}

/** Undefined if another sync has stored a page meanwhile, so that this one must go on from there. */
async function followFromStored(
  feed: Feed,
  source: string,
  store: FeedStore | undefined,
  signal: AbortSignal | undefined,
): Promise<FollowedFeed | undefined> {
  const stored = (await store?.read()) ?? NEW_FEED
  const known = new Map(
    stored.items.map(({ id, round, item }) => [id, { round, item: JSON.parse(item) as Item }]),
  )
  const deleted: string[] = []
  const items = (): Item[] => Array.from(known.values(), ({ item }) => item)
  let { version, round } = stored
  let cursor = stored.source === source ? stored.cursor : undefined
  if (cursor === undefined) round++

  async function take(upserts: readonly Item[], deletions: readonly string[]): Promise<boolean> {
    const byId = new Map(upserts.map((item) => [idOf(item.id), item]))
    const rows = Array.from(byId, ([id, item]) => ({ id, round, item: JSON.stringify(item) }))
    const step: FeedStep = { source, cursor, round, upserts: rows, deletions }
    if (store && !(await store.advance(version++, step))) return false
    for (const [id, item] of byId) known.set(id, { round, item })
    for (const id of deletions) if (known.delete(id)) deleted.push(id)
    return true
  }

  async function* pages() {
    const retry = items().flatMap((item) => ('problem' in item ? item.id : []))
    for (let from = cursor; ; from = undefined) {
      let hasExpired = false
      for await (const page of feed.changes(from, from === undefined ? [] : retry)) {
        const checked = checkPage(page)
        hasExpired = 'expired' in checked
        if ('expired' in checked) break
        yield checked
      }
      if (!hasExpired) return
      if (from === undefined) throw connectorInvalid('said that a cursor expired, with none given')
      cursor = undefined
      round++
    }
  }

  const incoming = pages()
  try {
    for (;;) {
      // Only the connector's faults are caught here; those of the catalog end the sync.
      const next = await incoming.next().catch((error: unknown) => ({ error }))
      signal?.throwIfAborted()
      if ('error' in next) return { items: items(), brokeOff: { error: next.error, deleted } }
      if (next.done) break
      const { upserts, deletions, cursor: after } = next.value
      if (after === cursor && upserts.length + deletions.length === 0) continue
      cursor = after
      if (!(await take(upserts, deletions))) return undefined
    }
  } finally {
    await incoming.return()
  }

  const unnamed = [...known].filter(([, one]) => one.round < round).map(([id]) => id)
  if (unnamed.length > 0 && !(await take([], unnamed))) return undefined
  return { items: items() }
}

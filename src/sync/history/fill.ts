import { readTenant } from '../../catalog/tenants.js'
import type { Database } from '../../catalog/types.js'
import { earliest } from '../../documents/in-force/periods.js'
import type { ReadContext } from '../../documents/read-context.js'
import { hashOf } from '../../identity/hash.js'
import type { IndexEntry, SearchIndex } from '../../indexes/types.js'
import { batches, unique, upToSize } from '../../support/collections.js'
import type { OpenGeneration } from '../../workspace/open-generation.js'
import { emptyTally } from '../index/batch.js'
import { ensureChunks } from '../index/chunk-stage.js'
import { readPassages } from '../index/passages.js'
import { embedInputs, readMissingInputs } from '../index/vector-stage.js'
import { FailureTracker } from '../queue/isolation.js'
import { Lease } from '../queue/leases.js'
import {
  type ExpectedHistory,
  readExpectedHistories,
  readHistoryEntries,
  stampOf,
} from './entries.js'
import { readHistoryState, saveHistoryState } from './state.js'

const DOCUMENTS_PER_READ = 1_000
const REVISIONS_PER_BATCH = 200
const PASSAGES_PER_WRITE = 2_000
/** A second round takes out what a purge erased during the first. */
const ROUNDS_MAX = 2

type Held = Pick<IndexEntry, 'id' | 'stamp'>

/** Makes the history index match the catalog. Returns the first day on which anything is in force. */
export async function fillHistory(
  context: ReadContext,
  generation: OpenGeneration,
  index: SearchIndex,
): Promise<string | null> {
  const { workspace, tenant, today, timeZone, signal } = context
  const { catalog, config } = workspace
  const stampAt = (epoch: string | undefined, entryCount: number): string =>
    hashOf(epoch ?? '', today, timeZone ?? '', config.index.type, String(entryCount))

  for (let round = 0; ; round++) {
    const { state, epoch } = await catalog.read(async (db) => ({
      state: await readHistoryState(db, generation),
      epoch: (await readTenant(db, tenant))?.epoch,
    }))
    const isFresh = state?.stamp === stampAt(epoch, await index.count(signal))
    if (isFresh || round === ROUNDS_MAX) return state?.first_day ?? null
    // Store the state row first. Deletions clear the history index only where that row exists, and
    // must do so even if we are interrupted while filling it.
    await catalog.write(tenant, (db) =>
      saveHistoryState(db, generation, '', state?.first_day ?? null),
    )
    const { firstDay, entryCount } = await catchUp(context, generation, index)
    const stamp = stampAt(epoch, entryCount)
    await catalog.write(tenant, (db) => saveHistoryState(db, generation, stamp, firstDay))
  }
}

/**
 * Writes what differs. `entryCount` is what the index should then hold: if another process removed
 * entries meanwhile, the real count differs and the caller does another round.
 */
async function catchUp(
  context: ReadContext,
  generation: OpenGeneration,
  index: SearchIndex,
): Promise<{ firstDay: string | null; entryCount: number }> {
  const { workspace, tenant, signal } = context
  const { catalog } = workspace
  const held = new Map<string, Held[]>()
  for await (const page of index.entries(undefined, signal)) {
    for (const { sourceKey, id, stamp } of page) {
      const entries = held.get(sourceKey) ?? []
      entries.push({ id, stamp })
      held.set(sourceKey, entries)
    }
  }

  const sourceKeys = await catalog.read((db) => readPublishedKeys(db, tenant))
  let firstDay: string | null = null
  let [done, entryCount] = [0, 0]
  for (const keys of batches(sourceKeys, DOCUMENTS_PER_READ)) {
    const histories = await catalog.read((db) => readExpectedHistories(db, tenant, keys, context))
    firstDay = earliest([firstDay, ...histories.map(({ periods }) => periods[0]?.from)])
    const stale = histories.filter((history) => {
      const entries = held.get(history.sourceKey) ?? []
      const stamp = stampOf(history, entries.length)
      return entries.length === 0 || entries.some((entry) => entry.stamp !== stamp)
    })
    const superseded = stale.flatMap(({ sourceKey }) => held.get(sourceKey) ?? [])
    for (const { sourceKey } of histories) {
      entryCount += held.get(sourceKey)?.length ?? 0
      held.delete(sourceKey)
    }

    const written = new Set<string>()
    while (stale.length > 0) {
      const { length } = upToSize(stale, ({ periods }) => periods.length, REVISIONS_PER_BATCH)
      for (const id of await write(context, generation, index, stale.splice(0, length)))
        written.add(id)
      const progress = { done: done + keys.length - stale.length, total: sourceKeys.length }
      workspace.context.onProgress?.({ task: 'Indexing history', ...progress, unit: 'documents' })
    }
    await index.remove(idsOf(superseded.filter(({ id }) => !written.has(id))), signal)
    entryCount += written.size - superseded.length
    done += keys.length
    await workspace.dependencies.pause(0, signal)
  }
  await index.remove(idsOf([...held.values()].flat()), signal)
  return { firstDay, entryCount }
}

function idsOf(entries: readonly { readonly id: string }[]): string[] {
  return entries.map(({ id }) => id)
}

async function readPublishedKeys(db: Database, tenant: string): Promise<string[]> {
  const rows = await db
    .selectFrom('documents')
    .select('source_key')
    .where('tenant', '=', tenant)
    .where('published_revision', 'is not', null)
    .execute()
  return rows.map((row) => row.source_key)
}

/** Returns the ids of the passages that it wrote. */
async function write(
  context: ReadContext,
  generation: OpenGeneration,
  index: SearchIndex,
  histories: readonly ExpectedHistory[],
): Promise<string[]> {
  const { workspace, signal } = context
  const revisionIds = histories.flatMap(({ periods }) => periods.map((period) => period.revisionId))
  await prepare(context, generation, unique(revisionIds))
  const expected = await workspace.catalog.read((db) =>
    readHistoryEntries(db, generation, histories),
  )
  for (const entries of batches(expected, PASSAGES_PER_WRITE)) {
    const passages = await workspace.catalog.read((db) => readPassages(db, generation, entries))
    await index.upsert(passages, signal)
    await workspace.dependencies.pause(0, signal)
  }
  return idsOf(expected)
}

/** Only a revision that was retired before its generation was built lacks chunks or vectors. */
async function prepare(
  { workspace, tenant, signal }: ReadContext,
  generation: OpenGeneration,
  revisionIds: readonly string[],
): Promise<void> {
  const { catalog } = workspace
  const lease = new Lease(workspace, tenant)
  const tally = emptyTally()
  const batch = { workspace, generation, lease, tally, signal, onEmbedded() {} }
  await catalog.write(tenant, (db) => lease.register(db))
  await lease.during(async () => {
    await ensureChunks(batch, revisionIds, new FailureTracker())
    if (generation.hasVectors) {
      const { missing } = await catalog.read((db) => readMissingInputs(db, generation, revisionIds))
      if (missing.length > 0) await embedInputs(batch, missing)
    }
    await catalog.write(tenant, (db) => lease.release(db))
  })
}

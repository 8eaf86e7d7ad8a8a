import { sql } from 'kysely'
import { collectAnswers, purgeAnswers } from '../answers/upkeep.js'
import { readDocuments } from '../catalog/documents.js'
import { readTenant, renewEpoch } from '../catalog/tenants.js'
import { dayOf, readTimelines } from '../catalog/timeline.js'
import type { Database } from '../catalog/types.js'
import type { Fault } from '../errors.js'
import { finishRetirements } from '../generations/retire.js'
import { groupBy } from '../support/collections.js'
import { discardHistory } from '../time/history-index.js'
import type { Workspace } from '../workspace/workspace.js'
import { compactCatalog } from './compact.js'
import { finishPurges } from './erase/finish.js'
import { raiseHistoryHorizon } from './horizon.js'
import { readLineages } from './lineage.js'
import { type Orphans, sweepOrphans } from './orphans.js'
import { documentPages } from './pages.js'
import { type Cutoffs, type Expiry, isHeld, type Life, planExpiry } from './retention.js'

const DAY_MS = 86_400_000

export interface CollectOptions {
  /** Counts the documents and revisions that have expired, and removes nothing. */
  readonly dryRun?: boolean | undefined
  /** Also gives the freed space back, which on SQLite makes writers wait meanwhile. */
  readonly compact?: boolean | undefined
  readonly signal?: AbortSignal | undefined
}

/** How many of each were removed. */
export interface CollectReport extends Orphans {
  readonly dryRun: boolean
  readonly documents: number
  readonly revisions: number
  /** What kept an earlier purge from being finished. */
  readonly failures: readonly Fault[]
}

/** Removes what retention no longer keeps and what nothing uses, a page to a transaction. */
export async function collectGarbage(
  workspace: Workspace,
  tenant: string,
  { dryRun = false, compact, signal }: CollectOptions,
): Promise<CollectReport> {
  const { catalog } = workspace
  const cutoffs = await readCutoffs(workspace, tenant)
  const counts = { dryRun, documents: 0, revisions: 0 }
  for await (const sourceKeys of documentPages(workspace, tenant, signal)) {
    const collect = async (db: Database): Promise<Expiry[]> => {
      const lives = await readLives(db, tenant, sourceKeys)
      const expiries = lives.map((life) => planExpiry(life, cutoffs))
      if (!dryRun) await expire(db, tenant, lives, expiries)
      return expiries
    }
    const expiries = await (dryRun ? catalog.read(collect) : catalog.write(tenant, collect))
    counts.documents += expiries.filter(({ isWhole }) => isWhole).length
    counts.revisions += expiries.reduce((sum, { revisions }) => sum + revisions.length, 0)
  }
  if (dryRun) return { ...counts, passages: 0, vectors: 0, failures: [] }

  if (counts.revisions > 0) await discardHistory(workspace, tenant, signal)
  const orphans = await sweepOrphans(workspace, tenant, { remove: true, signal })
  await collectAnswers(workspace, tenant)
  await finishRetirements(workspace, tenant, signal)
  const stores = await finishPurges(workspace, tenant, signal)
  if (compact) await compactCatalog(workspace, signal)
  return { ...counts, ...orphans, failures: stores.flatMap(({ failure }) => failure ?? []) }
}

async function readCutoffs(workspace: Workspace, tenant: string): Promise<Cutoffs> {
  const { historyDays, deletedDays } = workspace.config.retention
  const ago = (days: number | undefined): number | undefined =>
    days === undefined ? undefined : workspace.now() - days * DAY_MS
  const timeMs = ago(historyDays)
  const timeZone = (await workspace.catalog.read((db) => readTenant(db, tenant)))?.time_zone ?? null
  const history = timeMs === undefined ? undefined : { timeMs, day: dayOf(timeMs, timeZone) }
  return { history, deletedMs: ago(deletedDays) }
}

async function readLives(db: Database, tenant: string, keys: readonly string[]): Promise<Life[]> {
  const documents = await readDocuments(db, tenant, keys)
  const lineages = documents.map(({ lineage }) => lineage)
  const namesOf = groupBy(await readLineages(db, tenant, lineages), ({ lineage }) => lineage)
  const timelines = await readTimelines(db, tenant, keys)
  const revisions = await db
    .selectFrom('revisions')
    .select(['id', 'source_key', 'created_at'])
    .where('tenant', '=', tenant)
    .where('source_key', 'in', keys)
    .execute()
  const work = await db
    .selectFrom('outbox')
    .select('source_key')
    .where('tenant', '=', tenant)
    .where('source_key', 'in', keys)
    .execute()
  const revisionsOf = groupBy(revisions, (row) => row.source_key)
  const busy = new Set(work.map((row) => row.source_key))
  return documents.map((document) => ({
    document,
    names: namesOf.get(document.lineage) ?? [document],
    timeline: timelines.get(document.source_key) ?? [],
    revisions: revisionsOf.get(document.source_key) ?? [],
    isBusy: busy.has(document.source_key),
  }))
}

async function expire(
  db: Database,
  tenant: string,
  lives: readonly Life[],
  expiries: readonly Expiry[],
): Promise<void> {
  const keysOf = (some: readonly (Life | Expiry)[]): string[] =>
    some.map(({ document }) => document.source_key)
  const whole = keysOf(expiries.filter(({ isWhole }) => isWhole))
  const ended = keysOf(lives.filter(({ names }) => !names.some((row) => row.listed)))
  const forgotten = ended.filter((key) => whole.includes(key))
  if (forgotten.length > 0) await purgeAnswers(db, tenant, forgotten)
  await db
    .deleteFrom('documents')
    .where('tenant', '=', tenant)
    .where('source_key', 'in', whole)
    .execute()

  const shortened = expiries.filter(({ horizonMs }) => horizonMs > 0)
  for (const { document, firstOrdinal } of shortened) {
    await db
      .deleteFrom('activations')
      .where('tenant', '=', tenant)
      .where('source_key', '=', document.source_key)
      .where('ordinal', '<', firstOrdinal)
      .execute()
  }
  const revisions = expiries.flatMap((expiry) => expiry.revisions)
  await db
    .deleteFrom('revisions')
    .where('tenant', '=', tenant)
    .where('id', 'in', revisions)
    .execute()
  await db
    .deleteFrom('originals')
    .where('tenant', '=', tenant)
    .where('source_key', 'in', keysOf(lives.filter((life) => !isHeld(life))))
    .where(
      sql<boolean>`byte_hash not in (
        select byte_hash from revisions where revisions.tenant = originals.tenant
          and revisions.source_key = originals.source_key
        union all select coalesce(byte_hash, '') from documents where documents.tenant = originals.tenant
          and documents.source_key = originals.source_key)`,
    )
    .execute()
  if (shortened.length === 0) return
  await raiseHistoryHorizon(db, tenant, Math.max(...shortened.map(({ horizonMs }) => horizonMs)))
  await renewEpoch(db, tenant)
}

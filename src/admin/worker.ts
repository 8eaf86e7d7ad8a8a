import { readGenerations } from '../catalog/generations.js'
import type { GenerationRow } from '../catalog/tables.js'
import type { Database } from '../catalog/types.js'
import type { Config } from '../config/schema.js'
import { isChangeDue, promoteDue } from '../documents/in-force/promote.js'
import { indexLocation } from '../indexes/settings.js'
import { unique } from '../support/collections.js'
import { JeongbonError, UsageError } from '../support/errors.js'
import { emptyTally } from '../sync/index/batch.js'
import { drain } from '../sync/queue/drain.js'
import { wake } from '../sync/queue/queues.js'
import type { Workspace } from '../workspace/workspace.js'

const POLL_MS = 500
const REST_AFTER_ERROR_MS = 15_000
/** How long one tenant keeps a worker while others may be waiting. */
const SHARE_MS = 30_000

export interface WorkOptions {
  /** Only this tenant's work; by default, every tenant's. */
  readonly tenant?: string | undefined
  /** Returns once no work is due, and rejects on an error that would otherwise be waited out. */
  readonly untilIdle?: boolean | undefined
  /** Ends the work, and hands what was begun back to the queue. */
  readonly signal?: AbortSignal | undefined
  /** A fault that stopped a tenant's work, or everyone's. It is tried again. */
  readonly onError?: ((error: JeongbonError) => void) | undefined
}

export interface WorkReport {
  /** Texts that this worker sent to the model. */
  readonly embedded: number
}

/** Parses, embeds and indexes what syncs have queued, and retries failures when they are due. */
export async function work(workspace: Workspace, options: WorkOptions): Promise<WorkReport> {
  const { signal, untilIdle, onError } = options
  const tally = emptyTally()
  const restsUntil = new Map<string | null, number>()

  /** One tenant's fault must not stop the others; null stands for the catalog. */
  async function attempt<T>(who: string | null, task: () => Promise<T>): Promise<T | undefined> {
    if (workspace.now() < (restsUntil.get(who) ?? 0)) return undefined
    try {
      return await task()
    } catch (error) {
      if (signal?.aborted) return undefined
      if (untilIdle || !(error instanceof JeongbonError)) throw error
      restsUntil.set(who, workspace.now() + REST_AFTER_ERROR_MS)
      onError?.(error)
      return undefined
    }
  }

  while (!signal?.aborted) {
    const due = await attempt(null, () =>
      workspace.catalog.read((db) => tenantsWithWork(workspace, db)),
    )
    const tenants = (due ?? []).filter((tenant) => (options.tenant ?? tenant) === tenant)
    if (untilIdle && tenants.length === 0) break
    for (const tenant of tenants) {
      await attempt(tenant, async () => {
        await prepare(workspace, tenant)
        const until = workspace.now() + SHARE_MS
        await drain(workspace, { tenant, background: true }, { wait: false, until, tally, signal })
      })
    }
    await workspace.dependencies.pause(tenants.length > 0 ? POLL_MS / 5 : POLL_MS)
  }
  return { embedded: tally.embedded }
}

async function tenantsWithWork(workspace: Workspace, db: Database): Promise<string[]> {
  const announced = await db
    .selectFrom('tenants')
    .selectAll()
    .where('next_change_day', 'is not', null)
    .execute()
  const rows: { tenant: string }[] = announced.filter((row) => isChangeDue(workspace, row))
  for (const queue of ['intake', 'outbox'] as const) {
    let waiting = db
      .selectFrom(queue)
      .select('tenant')
      .distinct()
      .where((row) =>
        row.or([
          row('state', 'in', ['pending', 'background']),
          row('not_before', '<=', workspace.now()),
        ]),
      )
    // A file that could not be read waits for the next listing.
    if (queue === 'intake') waiting = waiting.where('job', 'is not', null)
    rows.push(...(await waiting.execute()))
  }
  return unique(rows.map(({ tenant }) => tenant))
}

/**
 * Throws before any row is leased if this worker has the wrong index or cannot load the model.
 * Otherwise it would mark rows as failed that other workers could have done.
 */
async function prepare(workspace: Workspace, tenant: string): Promise<void> {
  const generations = await workspace.catalog.write(tenant, async (db) => {
    await promoteDue(workspace, db, tenant)
    await wake(db, { tenant }, workspace.now())
    return readGenerations(db, tenant)
  })
  for (const generation of generations) {
    refuseOtherIndex(workspace.config, generation)
    await workspace.openGeneration(generation).embedder()
  }
}

export function refuseOtherIndex(config: Config, { index_location }: GenerationRow): void {
  const own = indexLocation(config.index)
  if (own === index_location) return
  throw new UsageError(
    'INDEX_MISMATCH',
    `The documents are indexed in "${index_location}", and this configuration names "${own}".`,
    { hint: 'Give every process the same `index`. To move the index, run `jeongbon sync`.' },
  )
}

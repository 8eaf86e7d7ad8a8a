import type { Database } from '../catalog/types.js'
import { openConnector } from '../connectors/open.js'
import type { Listing, ListingFailure } from '../connectors/types.js'
import { readEditionWarnings, readUnknownEditions } from '../time/sync-editions.js'
import { prepareGenerations } from '../workspace/generations.js'
import type { Workspace } from '../workspace/workspace.js'
import type { Binding } from './binding.js'
import { conclude } from './conclude.js'
import { pass } from './crash-points.js'
import { planDeletions, readListed } from './deletions.js'
import { promoteDue } from './in-force.js'
import { wake } from './queues.js'
import {
  compare,
  readFailures,
  readPublished,
  type SyncFailure,
  type SyncReport,
} from './report.js'
import { survey } from './survey.js'
import { tombstone } from './tombstones.js'
import { beginTurn, isOvertaken, type Turn } from './turn.js'

export interface SyncOptions {
  readonly allowMassDelete?: boolean | undefined
  /** Leaves failed documents alone until their backoff ends, as a watcher or a schedule should. */
  readonly unattended?: boolean | undefined
  readonly signal?: AbortSignal | undefined
}

/** Gives a connector's listing to `use`, while its entries can be read. */
export type Lister = <T>(use: (listing: Listing) => Promise<T>) => Promise<T>

/** What a watcher saw of the source once it was still. */
type Settled = NonNullable<Parameters<typeof openConnector>[2]>['settled']

export function listerOf(
  workspace: Workspace,
  { settings }: Binding,
  signal: AbortSignal | undefined,
  settled?: Settled,
): Lister {
  return async (use) => {
    const connector = await openConnector(settings, workspace.context, {
      skip: [workspace.folder],
      settled,
    })
    try {
      return await use(await connector.list(signal))
    } finally {
      await connector.close()
    }
  }
}

/** Makes the catalog and the indexes hold what one connector lists. Search reflects it on return. */
export async function syncConnector(
  workspace: Workspace,
  tenant: string,
  binding: Binding,
  { allowMassDelete = false, unattended, signal }: SyncOptions = {},
  list: Lister = listerOf(workspace, binding, signal),
): Promise<SyncReport> {
  const { catalog } = workspace
  const started = performance.now()
  const scope = { tenant, connector: binding.name }
  const { refilling } = await prepareGenerations(workspace, tenant)
  const before = await catalog.write(tenant, async (db) => {
    await promoteDue(workspace, db, tenant)
    await wake(db, scope, unattended ? workspace.now() : 'all')
    return readPublished(db, scope)
  })

  const turn = await beginTurn(workspace, tenant, binding, signal)
  await pass(workspace, 'sync:begun')
  const { ids, unsupported, listingFailures } = await list(async (listing) => ({
    listingFailures: await applyListing(turn, listing, allowMassDelete),
    ids: listing.entries.map((entry) => entry.id),
    unsupported: listing.unsupported,
  }))
  const awaited = refilling ? { tenant } : scope
  const report = await conclude(workspace, awaited, binding.name, signal, async (db, tally) => {
    const failures = [
      ...listingFailures,
      ...(await readFailures(db, scope)),
      ...(await readUnknownEditions(db, tenant, binding)),
    ]
    const counted = failures.filter(({ code }) => code !== 'MASS_DELETE')
    const after = await readPublished(db, scope)
    const counts = compare(ids, before, after, counted)
    const warnings = await readEditionWarnings(db, scope, before, after)
    return {
      connectors: [binding.name],
      dryRun: false,
      ...counts,
      ...tally,
      unsupported,
      failures,
      warnings,
    }
  })
  const durationMs = performance.now() - started
  const listedTwice = report.failures.filter(({ code }) => code.startsWith('DUPLICATE_')).length
  workspace.surroundings.record({
    kind: 'sync',
    documents: { ...report.documents },
    listedTwice,
    durationMs,
  })
  return report
}

export function failuresOf(
  connector: string,
  failures: readonly (ListingFailure | undefined)[],
): SyncFailure[] {
  return failures.flatMap((failure) => {
    if (!failure) return []
    return [{ connector, document: failure.document, code: failure.code, message: failure.message }]
  })
}

/** Deletions go first, so that they hold even if all that follows fails. */
async function applyListing(
  turn: Turn,
  listing: Listing,
  allowMassDelete: boolean,
): Promise<SyncFailure[]> {
  const { workspace, tenant, name, sequence } = turn
  const { catalog } = workspace
  const bury = async (db: Database, sourceKeys: readonly string[]): Promise<void> => {
    if (!(await isOvertaken(db, turn)))
      await tombstone(db, turn, sourceKeys, 'removed from its source')
  }

  const known = await catalog.read((db) => readListed(db, tenant, name))
  const { gone, refusal } = await planDeletions(turn, known, listing, allowMassDelete)
  if (gone.length > 0) {
    await catalog.write(tenant, (db) =>
      bury(
        db,
        gone.map((row) => row.source_key),
      ),
    )
    await pass(workspace, 'sync:tombstoned')
  }
  await survey(turn, listing)

  const failures = failuresOf(name, [...listing.failures, refusal])
  await catalog.write(tenant, async (db) => {
    if (await isOvertaken(db, turn)) return
    const isWhole = listing.complete && !refusal
    // An older turn may have added, meanwhile, what this listing no longer has.
    const late = isWhole ? await readListed(db, tenant, name, sequence) : []
    const isSwept = isWhole && (allowMassDelete || listing.entries.length > 0 || late.length === 0)
    if (isSwept)
      await bury(
        db,
        late.map((row) => row.source_key),
      )
    await db
      .updateTable('connectors')
      .set({
        synced_at: workspace.now(),
        failures: JSON.stringify(failures),
        ...(isSwept && { floor_sequence: sequence }),
      })
      .where('tenant', '=', tenant)
      .where('name', '=', name)
      .execute()
  })
  return failures
}

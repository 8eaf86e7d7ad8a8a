import type { Database } from '../../catalog/types.js'
import type { Entry, Listing, ListingFailure } from '../../connectors/types.js'
import { markSeen } from '../../documents/commit.js'
import { canonicalJson, sha256 } from '../../identity/hash.js'
import { sourceKeyOf } from '../../identity/ids.js'
import { allOf, NOBODY, ownReaders, ruleReaders } from '../../policy/readers.js'
import type { ReaderLists } from '../../policy/types.js'
import { batches, groupBy } from '../../support/collections.js'
import { pass } from '../crash-points.js'
import { changeSequence, isOvertaken, narrow, type Turn } from './attempt.js'
import { hintOf, type Sighting, sight } from './fetch-document.js'
import { observe } from './record-fetched.js'

const HINTS_PER_COMMIT = 5_000
const READS_AT_ONCE = 8
const SIGHTINGS_PER_COMMIT = 500
const BYTES_PER_COMMIT = 32 * 2 ** 20

export function hintsUnder({ settings }: Pick<Turn, 'settings'>): (entry: Entry) => string | null {
  const rules = sha256(canonicalJson(settings))
  return (entry) => hintOf(entry, settings, rules)
}

/** Takes a listing into the catalog, reading only the documents that may have changed. */
export async function survey(turn: Turn, { entries, failures }: Listing): Promise<void> {
  const { workspace, tenant, settings, signal } = turn
  const { catalog, surroundings, context } = workspace
  const hints = hintsUnder(turn)
  if (failures.length > 0) await catalog.write(tenant, (db) => observeFailures(db, turn, failures))

  // Work keeps this order, so that a commit touches few pages of each index on the source key.
  const keyed = entries
    .map((entry) => ({ entry, key: sourceKeyOf(tenant, turn.name, entry.id) }))
    .sort((left, right) => (left.key < right.key ? -1 : 1))
  const changed: Entry[] = []
  for (const batch of batches(keyed, HINTS_PER_COMMIT)) {
    changed.push(...(await catalog.write(tenant, (db) => confirmUnchanged(db, turn, batch, hints))))
    await surroundings.pause(0, signal)
  }

  let sightings: Sighting[] = []
  let done = 0
  for (const batch of batches(changed, READS_AT_ONCE)) {
    sightings.push(...(await Promise.all(batch.map((entry) => sight(entry, settings, signal)))))
    done += batch.length
    context.onProgress?.({ task: 'Reading', done, total: changed.length, unit: 'documents' })
    const bytes = sightings.reduce((sum, one) => sum + ('bytes' in one ? one.bytes.length : 0), 0)
    const isFull = sightings.length >= SIGHTINGS_PER_COMMIT || bytes >= BYTES_PER_COMMIT
    if (!isFull && done < changed.length) continue
    await catalog.write(tenant, (db) => observe(db, turn, sightings, hints))
    sightings = []
    await pass(workspace, 'sync:observed')
    await surroundings.pause(0, signal)
  }
}

/**
 * Marks the documents whose hint is the stored one as seen, and returns the others. Comparing and
 * marking share a transaction, or an older turn could slip other content in between.
 */
async function confirmUnchanged(
  db: Database,
  turn: Turn,
  keyed: readonly { entry: Entry; key: string }[],
  hints: (entry: Entry) => string | null,
): Promise<Entry[]> {
  const { tenant } = turn
  const rows = await db
    .selectFrom('documents')
    .select(['source_key', 'hint'])
    .where('tenant', '=', tenant)
    .where(
      'source_key',
      'in',
      keyed.map(({ key }) => key),
    )
    .where('hint', 'is not', null)
    .execute()
  const stored = new Map(rows.map((row) => [row.source_key, row.hint]))
  const groups = groupBy(
    keyed,
    ({ entry, key }) => stored.has(key) && stored.get(key) === hints(entry),
  )
  await markSeen(
    db,
    turn,
    (groups.get(true) ?? []).map(({ key }) => key),
  )
  return (groups.get(false) ?? []).map(({ entry }) => entry)
}

/** An unusable document keeps its content, and loses the readers that any claim on it denies. */
async function observeFailures(
  db: Database,
  turn: Turn,
  failures: readonly ListingFailure[],
): Promise<void> {
  if (await isOvertaken(db, turn)) return
  const byId = groupBy(failures, (failure) => failure.document)
  const found = await db
    .selectFrom('documents')
    .selectAll()
    .where('tenant', '=', turn.tenant)
    .where('connector', '=', turn.name)
    .where((row) =>
      row.or([row('document_id', 'in', [...byId.keys()]), row('path', 'in', [...byId.keys()])]),
    )
    .execute()
  const documents = found.filter((document) => document.seen_sequence <= turn.sequence)
  turn.isContested ||= documents.length < found.length
  const isNarrowed = await narrow(db, documents, ({ document_id, path }) => {
    const about = [...(byId.get(document_id) ?? []), ...(byId.get(path) ?? [])]
    return allOf(...about.map((failure) => claimedReaders(turn, failure)))
  })
  await markSeen(
    db,
    isNarrowed ? { ...turn, sequence: await changeSequence(db, turn) } : turn,
    documents.map((document) => document.source_key),
  )
}

function claimedReaders(
  { settings }: Turn,
  { claims = [], paths = [] }: ListingFailure,
): ReaderLists {
  try {
    return allOf(
      claims.flatMap((claim) => ownReaders(claim)),
      paths.flatMap((path) => ruleReaders(settings, path)),
    )
  } catch {
    return NOBODY
  }
}

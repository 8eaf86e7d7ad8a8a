import { parseReaders } from '../../catalog/documents.js'
import type { Database } from '../../catalog/types.js'
import { readValidityPeriods, type ValidityPeriod } from '../../documents/in-force/validity.js'
import { hashOf } from '../../identity/hash.js'
import { allOf } from '../../policy/readers.js'
import { groupBy, keyBy } from '../../support/collections.js'
import type { OpenGeneration } from '../../workspace/open-generation.js'
import { type ExpectedEntry, mergeEntries, readExpectedEntries } from '../index/expected.js'
import { DAYS_KEY, dayNumber } from './state.js'

const LAST_DAY = '9999-12-31'
const SIGNATURE_LENGTH = 24

/** What the history index must hold under one name. */
export interface ExpectedHistory {
  readonly sourceKey: string
  /** With the revision's own readers among the others. */
  readonly eras: readonly ValidityPeriod[]
  /** Changes whenever the entries would. */
  readonly signature: string
}

export async function readExpectedHistories(
  db: Database,
  tenant: string,
  sourceKeys: readonly string[],
  timeZone: string | null,
): Promise<ExpectedHistory[]> {
  const all = await readValidityPeriods(db, tenant, sourceKeys, timeZone)
  const revisions = await readHeads(db, tenant, all).select(['id', 'readers']).execute()
  const ownReaders = new Map(revisions.map(({ id, readers }) => [id, readers]))
  const guarded = all.map((era) => ({
    ...era,
    readers: era.readers.concat(ownReaders.get(era.revisionId) ?? []),
  }))
  return Array.from(
    groupBy(guarded, (era) => era.sourceKey),
    ([sourceKey, eras]) => {
      const facts = eras.map(({ document, ...era }) => [era, document.source_key, document.path])
      const signature = hashOf(JSON.stringify(facts)).slice(0, SIGNATURE_LENGTH)
      return { sourceKey, eras, signature }
    },
  )
}

/** Every entry of a document carries its signature and their number, so the index alone tells. */
export function stampOf({ signature }: ExpectedHistory, entryCount: number): string {
  return signature + entryCount.toString(16).padStart(32 - SIGNATURE_LENGTH, '0')
}

export async function readHistoryEntries(
  db: Database,
  engine: OpenGeneration,
  chronicles: readonly ExpectedHistory[],
): Promise<ExpectedEntry[]> {
  // Newest first, since a passage that revisions share keeps the first one's headings.
  const eras = chronicles.flatMap((chronicle) => chronicle.eras.toReversed())
  const rows = await readHeads(db, engine.tenant, eras)
    .select(['id', 'title', 'metadata'])
    .execute()
  const revisions = keyBy(rows, (row) => row.id)
  const wanted = eras.flatMap((era) => {
    const revision = revisions.get(era.revisionId)
    if (!revision) return []
    const document = { ...era.document, source_key: era.sourceKey }
    const readers = allOf(...era.readers.map(parseReaders))
    return { document, revision, readers, isStaged: false, era }
  })
  const byRevision = await readExpectedEntries(db, engine, wanted)

  const dated = wanted.flatMap((one) => {
    const { from, until } = one.era
    const days = [dayNumber(from), dayNumber(until ?? LAST_DAY) - (until ? 1 : 0)] as const
    return (byRevision.get(one) ?? []).map((entry) => ({
      ...entry,
      stamp: entry.stamp + from,
      facets: { ...entry.facets, intervals: { ...entry.facets.intervals, [DAYS_KEY]: days } },
    }))
  })
  const byDocument = groupBy(mergeEntries(dated), (entry) => entry.sourceKey)
  return chronicles.flatMap((chronicle) => {
    const entries = byDocument.get(chronicle.sourceKey) ?? []
    return entries.map((entry) => ({ ...entry, stamp: stampOf(chronicle, entries.length) }))
  })
}

function readHeads(db: Database, tenant: string, eras: readonly ValidityPeriod[]) {
  const ids = eras.map(({ revisionId }) => revisionId)
  return db.selectFrom('revisions').where('tenant', '=', tenant).where('id', 'in', ids)
}

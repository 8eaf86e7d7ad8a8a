import { parseReaders } from '../../catalog/documents.js'
import type { Database } from '../../catalog/types.js'
import type { Calendar } from '../../documents/in-force/periods.js'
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
  readonly periods: readonly ValidityPeriod[]
  /** Changes whenever the entries would. */
  readonly signature: string
}

export async function readExpectedHistories(
  db: Database,
  tenant: string,
  sourceKeys: readonly string[],
  calendar: Calendar,
): Promise<ExpectedHistory[]> {
  const all = await readValidityPeriods(db, tenant, sourceKeys, calendar)
  const revisions = await readHeads(db, tenant, all).select(['id', 'readers']).execute()
  const ownReaders = new Map(revisions.map(({ id, readers }) => [id, readers]))
  const guarded = all.map((period) => ({
    ...period,
    readers: period.readers.concat(ownReaders.get(period.revisionId) ?? []),
  }))
  return Array.from(
    groupBy(guarded, (period) => period.sourceKey),
    ([sourceKey, periods]) => {
      const facts = periods.map(({ document, ...period }) => [
        period,
        document.source_key,
        document.path,
      ])
      const signature = hashOf(JSON.stringify(facts)).slice(0, SIGNATURE_LENGTH)
      return { sourceKey, periods, signature }
    },
  )
}

/**
 * Each entry's stamp holds the document's signature and its number of entries. So the index alone
 * shows whether a document is complete and current, without reading its chunks.
 */
export function stampOf({ signature }: ExpectedHistory, entryCount: number): string {
  return signature + entryCount.toString(16).padStart(32 - SIGNATURE_LENGTH, '0')
}

export async function readHistoryEntries(
  db: Database,
  generation: OpenGeneration,
  histories: readonly ExpectedHistory[],
): Promise<ExpectedEntry[]> {
  // Newest first, since a passage that revisions share keeps the first one's headings.
  const periods = histories.flatMap((history) => history.periods.toReversed())
  const rows = await readHeads(db, generation.tenant, periods)
    .select(['id', 'title', 'metadata'])
    .execute()
  const revisions = keyBy(rows, (row) => row.id)
  const expected = periods.flatMap((period) => {
    const revision = revisions.get(period.revisionId)
    if (!revision) return []
    const document = { ...period.document, source_key: period.sourceKey }
    const readers = allOf(...period.readers.map(parseReaders))
    return { document, revision, readers, isStaged: false, period }
  })
  const byRevision = await readExpectedEntries(db, generation, expected)

  const dated = expected.flatMap((one) => {
    const { from, until } = one.period
    const days = [dayNumber(from), dayNumber(until ?? LAST_DAY) - (until ? 1 : 0)] as const
    return (byRevision.get(one) ?? []).map((entry) => ({
      ...entry,
      stamp: entry.stamp + from,
      facets: { ...entry.facets, intervals: { ...entry.facets.intervals, [DAYS_KEY]: days } },
    }))
  })
  const byDocument = groupBy(mergeEntries(dated), (entry) => entry.sourceKey)
  return histories.flatMap((history) => {
    const entries = byDocument.get(history.sourceKey) ?? []
    return entries.map((entry) => ({ ...entry, stamp: stampOf(history, entries.length) }))
  })
}

function readHeads(db: Database, tenant: string, periods: readonly ValidityPeriod[]) {
  const ids = periods.map(({ revisionId }) => revisionId)
  return db.selectFrom('revisions').where('tenant', '=', tenant).where('id', 'in', ids)
}

import { isLive, readDocuments } from '../../catalog/documents.js'
import type { DocumentRow } from '../../catalog/tables.js'
import type { Database } from '../../catalog/types.js'
import { unique } from '../../support/collections.js'
import { readDocumentTimelines } from '../history/timelines.js'
import { type Calendar, earliest, periodsOf } from './periods.js'

/** The days on which one revision is in force, with the reader lists that apply to it today. */
export interface ValidityPeriod {
  readonly sourceKey: string
  readonly revisionId: string
  readonly from: string
  readonly until: string | null
  /** The document under its present name. After a move, `sourceKey` is an earlier name. */
  readonly document: DocumentRow
  /** As stored. A reader needs each of these, and the revision's own. */
  readonly readers: readonly string[]
}

/** The periods under these names, oldest first for each. A deleted document has none. */
export async function readValidityPeriods(
  db: Database,
  tenant: string,
  sourceKeys: readonly string[],
  calendar: Calendar,
): Promise<ValidityPeriod[]> {
  const asked = new Set(sourceKeys)
  const histories = unique((await readDocumentTimelines(db, tenant, sourceKeys)).values()).filter(
    ({ document }) => isLive(document),
  )
  const laterEditionsOf = await readLaterEditions(
    db,
    tenant,
    histories.map(({ document }) => document),
  )
  return histories.flatMap(({ document, names, timeline }) => {
    // A retired edition may be read only by those who may also read the later ones. One that is
    // still served needs only its own readers.
    const guards = [document, ...(document.active_revision ? [] : laterEditionsOf(document))]
    return periodsOf(timeline, calendar).flatMap(({ activation, from, until: ownUntil }) => {
      const name = names.get(activation.source_key)
      const until = earliest([ownUntil, document.serves_until])
      if (!name || !asked.has(name.source_key) || (until !== null && until <= from)) return []
      const readers = unique([name, ...guards].map((row) => row.readers))
      const revisionId = activation.revision_id
      return { sourceKey: name.source_key, revisionId, from, until, document, readers }
    })
  })
}

/** For each of these documents, the edition that supersedes it, the one after that, and so on. */
export async function readLaterEditions(
  db: Database,
  tenant: string,
  documents: readonly DocumentRow[],
): Promise<(document: DocumentRow) => DocumentRow[]> {
  const known = new Map<string | null, DocumentRow>()
  for (let rows = documents; ; ) {
    const keys = rows.flatMap(({ superseded_by: key }) => (key && !known.has(key) ? key : []))
    if (keys.length === 0) break
    rows = await readDocuments(db, tenant, keys)
    for (const row of rows) known.set(row.source_key, row)
  }
  return (document) => {
    const later = new Set<DocumentRow>()
    let next = known.get(document.superseded_by)
    for (; next && !later.has(next); next = known.get(next.superseded_by)) later.add(next)
    return [...later]
  }
}

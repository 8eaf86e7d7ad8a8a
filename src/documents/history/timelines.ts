import { isLive, readDocuments } from '../../catalog/documents.js'
import type { ActivationRow, DocumentRow } from '../../catalog/tables.js'
import { readTimelines } from '../../catalog/timeline.js'
import type { Database } from '../../catalog/types.js'
import { groupBy, keyBy, unique } from '../../support/collections.js'
import { historyKeyOf, ownActivations, readLineages } from '../lineage.js'

/** A document with all that it has published, under its present name and those that it left. */
export interface DocumentTimeline {
  readonly document: DocumentRow
  readonly names: ReadonlyMap<string, DocumentRow>
  readonly timeline: readonly ActivationRow[]
}

/** By source key. The old name of a moved document maps to the timeline of the new one. */
export async function readDocumentTimelines(
  db: Database,
  tenant: string,
  sourceKeys: readonly string[],
): Promise<Map<string, DocumentTimeline>> {
  const asked = await readDocuments(db, tenant, sourceKeys)
  const rows = await readLineages(db, tenant, unique(asked.map(({ lineage }) => lineage)))
  const keys = rows.map(({ source_key }) => source_key)
  const timelines = await readTimelines(db, tenant, keys)
  const timelineOf = (row: DocumentRow) => ownActivations(row, timelines.get(row.source_key) ?? [])

  const histories = new Map<string, DocumentTimeline>()
  for (const lineage of groupBy(rows, historyKeyOf).values()) {
    // If a moved file has also come back under its old name, two live documents share this history,
    // and neither inherits the activations of the other names.
    const [heir, rival] = lineage.filter(isLive)
    for (const document of lineage) {
      if (histories.has(document.source_key)) continue
      const left = document === heir && !rival ? lineage.filter((row) => row !== heir) : []
      left.sort((one, other) => (one.deleted_at ?? 0) - (other.deleted_at ?? 0))
      const own = timelineOf(document)
      const latest = own.at(-1)?.activated_at ?? 0
      const inherited = left.flatMap(timelineOf).filter((row) => row.activated_at <= latest)
      const timeline = inherited.concat(own)
      if (inherited.length > 0) timeline.sort((one, other) => one.activated_at - other.activated_at)
      const names = keyBy([...left, document], (row) => row.source_key)
      const history = { document, names, timeline }
      for (const key of names.keys()) histories.set(key, history)
    }
  }
  return histories
}

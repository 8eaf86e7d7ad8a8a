import { isLive, readDocuments } from '../../catalog/documents.js'
import { editionRows } from '../../documents/editions/ranges.js'
import { catchUpWithToday } from '../../documents/in-force/catch-up.js'
import { findLikelyPairs, type LikelyPair } from '../../sync/likely-editions.js'
import type { Workspace } from '../../workspace/workspace.js'

interface Supersession {
  readonly connector: string
  readonly earlier: string
  readonly later: string
  /** The first day on which the earlier one does not answer. */
  readonly from: string
}

export interface EditionList {
  readonly superseded: readonly Supersession[]
  /** 100 at most. */
  readonly likely: readonly LikelyPair[]
}

export async function listEditions(workspace: Workspace, tenant: string): Promise<EditionList> {
  await catchUpWithToday(workspace, tenant)
  return workspace.catalog.read(async (db) => {
    const rows = (await editionRows(db, tenant).selectAll().execute()).filter(isLive)
    const keys = rows.flatMap((row) => row.superseded_by ?? [])
    const laters = await readDocuments(db, tenant, keys)
    const ids = new Map(laters.map((row) => [row.source_key, row.document_id]))
    const superseded = rows.flatMap(({ connector, document_id, superseded_by, serves_until }) => {
      const later = superseded_by && ids.get(superseded_by)
      return later && serves_until
        ? { connector, earlier: document_id, later, from: serves_until }
        : []
    })
    superseded.sort((left, right) => (left.earlier < right.earlier ? -1 : 1))
    return { superseded, likely: await findLikelyPairs(db, { tenant }) }
  })
}

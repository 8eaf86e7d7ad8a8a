import type { DocumentRow } from '../../catalog/tables.js'
import type { Database } from '../../catalog/types.js'
import { readLaterEditions } from '../in-force/validity.js'
import { readLineages } from '../lineage.js'
import { editionRows } from './ranges.js'

/** A document's names, between those of its earlier and later editions: one list for each, in order. */
export async function withEditions(
  db: Database,
  tenant: string,
  names: readonly DocumentRow[],
): Promise<(readonly DocumentRow[])[]> {
  const seen = new Set(names.map(({ lineage }) => lineage))
  const namesOf = (rows: readonly Pick<DocumentRow, 'lineage'>[]): Promise<DocumentRow[]> => {
    const lineages = rows.map(({ lineage }) => lineage).filter((lineage) => !seen.has(lineage))
    for (const lineage of lineages) seen.add(lineage)
    return readLineages(db, tenant, lineages)
  }

  const editions = [names]
  for (let first = names; first.length > 0; ) {
    const keys = first.map((row) => row.source_key)
    const earlier = editionRows(db, tenant).select('lineage').where('superseded_by', 'in', keys)
    first = await namesOf(await earlier.execute())
    editions.unshift(first)
  }
  const later = names.flatMap(await readLaterEditions(db, tenant, names))
  for (const row of later) editions.push(await namesOf([row]))
  return editions
}

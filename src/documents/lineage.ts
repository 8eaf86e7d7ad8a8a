import { findDocument } from '../catalog/documents.js'
import type { ActivationRow, DocumentRow } from '../catalog/tables.js'
import type { Database } from '../catalog/types.js'

/** A document as a person names it. */
export interface DocumentName {
  readonly tenant: string
  readonly id: string
  readonly connector?: string | undefined
}

export interface Lineage {
  readonly document: DocumentRow
  /** The document under each name that it has had, this one included. */
  readonly names: readonly DocumentRow[]
}

export function readLineages(
  db: Database,
  tenant: string,
  lineages: readonly string[],
): Promise<DocumentRow[]> {
  return db
    .selectFrom('documents')
    .selectAll()
    .where('tenant', '=', tenant)
    .where('lineage', 'in', lineages)
    .execute()
}

export async function findLineage(db: Database, name: DocumentName): Promise<Lineage> {
  const document = await findDocument(db, name.tenant, name.id, name.connector)
  return { document, names: await readLineages(db, name.tenant, [document.lineage]) }
}

/** Equal for the names of one document, but not for an unrelated one that took one of them later. */
export function historyKeyOf(name: Pick<DocumentRow, 'lineage' | 'history_id'>): string {
  return name.lineage + (name.history_id ?? '')
}

/** Leaves out what a deleted document published under the same name. */
export function ownActivations(
  { source_key, first_ordinal }: DocumentRow,
  activations: readonly ActivationRow[],
): ActivationRow[] {
  return activations.filter((row) => row.source_key === source_key && row.ordinal >= first_ordinal)
}

import { readDocuments } from '../../catalog/documents.js'
import type { DocumentRow, PassageRow, RevisionRow, Tables } from '../../catalog/tables.js'
import type { Database } from '../../catalog/types.js'
import { embeddedInput } from '../../chunking/types.js'
import { carriedBy } from '../../documents/history/adopt.js'
import { sha256 } from '../../identity/hash.js'
import { canonicalHashOf } from '../../identity/ids.js'
import { groupBy } from '../../support/collections.js'
import { contentOf } from '../../sync/parse/revision.js'
import { type Finding, found } from './findings.js'

export function isIntactRevision(row: RevisionRow): boolean {
  try {
    const canonicalHash = canonicalHashOf(contentOf(row), row.title, JSON.parse(row.metadata))
    return sha256(row.text) === row.text_hash && canonicalHash === row.canonical_hash
  } catch {
    return false
  }
}

export function isIntactPassage(row: PassageRow): boolean {
  return sha256(row.text) === row.content_hash && sha256(embeddedInput(row)) === row.input_hash
}

export function revisionsNamedBy(document: DocumentRow): string[] {
  const { active_revision, published_revision, desired_revision, pinned_revision } = document
  const ids = [active_revision, published_revision, desired_revision, pinned_revision]
  return ids.filter((id) => id !== null).concat(carriedBy(document).map((one) => one.revision_id))
}

/** Whether these documents' revisions and passages are there, and still match their hashes. */
export async function inspectContent(
  db: Database,
  tenant: string,
  sourceKeys: readonly string[],
): Promise<Finding[]> {
  const rowsOf = <Table extends 'revisions' | 'passages' | 'intake'>(table: Table) =>
    db
      .selectFrom(table as 'revisions')
      .selectAll()
      .where('tenant', '=', tenant)
      .where('source_key', 'in', sourceKeys)
      .execute() as Promise<unknown> as Promise<Tables[Table][]>
  const revisionsOf = groupBy(await rowsOf('revisions'), (row) => row.source_key)
  const passagesOf = groupBy(await rowsOf('passages'), (row) => row.source_key)
  const unparsed = new Set((await rowsOf('intake')).map((row) => row.source_key))

  return (await readDocuments(db, tenant, sourceKeys)).flatMap((row) => {
    const { source_key: sourceKey, document_id: document } = row
    const stored = revisionsOf.get(sourceKey) ?? []
    const revisions = stored.filter((one) => !isIntactRevision(one)).map(({ id }) => id)
    const passages = (passagesOf.get(sourceKey) ?? [])
      .filter((one) => !isIntactPassage(one))
      .map(({ id }) => id)
    const missing = revisionsNamedBy(row).filter((id) => !stored.some((one) => one.id === id))
    const isUnserved = row.listed && !row.desired_revision && !unparsed.has(sourceKey)
    const place = { sourceKey, document }
    return [
      ...found('HASH_CONFLICT', revisions.length + passages.length, {
        ...place,
        revisions,
        passages,
      }),
      ...found('REVISION_MISSING', Math.min(1, missing.length), { ...place, revisions: missing }),
      ...found('DOCUMENT_UNSERVED', Number(isUnserved), place),
    ]
  })
}

import type { ReadContext } from '../../src/documents/read-context.js'
import { readExpectedEntries, readExpectedRevisions } from '../../src/sync/index/expected.js'
import { readPassages } from '../../src/sync/index/passages.js'

/** Every passage of a tenant as an index gets it, with its document's id. */
export function readIndexedPassages({ workspace, tenant, generation, today }: ReadContext) {
  return workspace.catalog.read(async (db) => {
    const rows = await db.selectFrom('documents').selectAll().where('tenant', '=', tenant).execute()
    const documents = new Map(rows.map((row) => [row.source_key, row.document_id]))
    const revisions = await readExpectedRevisions(db, tenant, [...documents.keys()], today)
    const entries = [...(await readExpectedEntries(db, generation, revisions)).values()].flat()
    const passages = await readPassages(db, generation, entries)
    const stored = db.selectFrom('passages').select(['id', 'text']).where('tenant', '=', tenant)
    const texts = new Map((await stored.execute()).map(({ id, text }) => [id, text]))
    return passages.map((passage) => ({
      ...passage,
      text: texts.get(passage.id),
      document: documents.get(passage.sourceKey),
    }))
  })
}

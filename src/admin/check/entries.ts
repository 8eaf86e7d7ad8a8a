import { readDocuments } from '../../catalog/documents.js'
import type { GenerationRow } from '../../catalog/tables.js'
import type { IndexEntry, SearchIndex } from '../../indexes/types.js'
import { hasReaderTags } from '../../policy/facets.js'
import { groupBy, keyBy, unique } from '../../support/collections.js'
import type { ExpectedEntry } from '../../sync/index/expected.js'
import type { Workspace } from '../../workspace/workspace.js'
import type { Expected } from './expected.js'
import { type Finding, type FindingCode, found } from './findings.js'

/** Lists the whole index, which also makes it check its own storage. */
export async function findStrayEntries(
  { catalog, dependencies }: Workspace,
  { tenant, id: generation, dimensions }: GenerationRow,
  index: SearchIndex,
  signal: AbortSignal | undefined,
): Promise<Finding[]> {
  const entries: string[] = []
  for await (const page of index.entries(undefined, signal)) {
    // Dimensions are fixed for a whole index, so it must be rebuilt, not mended entry by entry.
    if (page.some((entry) => entry.stamp && entry.dimensions !== dimensions)) {
      return found('INDEX_DIMENSIONS', 1, { generation })
    }
    const sourceKeys = unique(page.map(({ sourceKey }) => sourceKey))
    const documents = await catalog.read((db) => readDocuments(db, tenant, sourceKeys))
    const known = new Set(documents.map((row) => row.source_key))
    for (const { id, sourceKey } of page) if (!known.has(sourceKey)) entries.push(id)
    await dependencies.pause(0, signal)
  }
  return found('INDEX_ENTRY_WITHOUT_DOCUMENT', entries.length, { generation, entries })
}

/** Compares what the index holds of these documents with what it should. */
export async function compareEntries(
  { catalog }: Workspace,
  { tenant, id: generation }: GenerationRow,
  index: SearchIndex,
  expected: readonly Expected[],
  signal: AbortSignal | undefined,
): Promise<Finding[]> {
  const sourceKeys = expected.map(({ document }) => document.source_key)
  const pages: IndexEntry[][] = []
  for await (const page of index.entries(sourceKeys, signal)) pages.push(page)
  const heldOf = groupBy(pages.flat(), ({ sourceKey }) => sourceKey)
  const passages = await catalog.read((db) =>
    db
      .selectFrom('passages')
      .select('id')
      .where('tenant', '=', tenant)
      .where('source_key', 'in', sourceKeys)
      .execute(),
  )
  const stored = new Set(passages.map(({ id }) => id))

  return expected.flatMap(({ document, entries, withStaged }) => {
    const held = heldOf.get(document.source_key) ?? []
    const allowed = groupBy([...entries, ...withStaged], ({ id }) => id)
    const faultOf = (entry: IndexEntry): FindingCode | undefined => {
      const forms = allowed.get(entry.id)
      if (!forms && document.deleted_at !== null) return 'INDEX_HOLDS_DELETED'
      if (!forms)
        return stored.has(entry.id) ? 'INDEX_HOLDS_RETIRED' : 'INDEX_ENTRY_WITHOUT_REVISION'
      if (entry.stamp === '') return 'INDEX_LEGS_DIFFER'
      if (!hasReaderTags(entry.tags)) return 'INDEX_ENTRY_WITHOUT_READERS'
      return forms.some((form) => isSame(entry, form)) ? undefined : 'INDEX_ENTRY_STALE'
    }
    const place = { generation, sourceKey: document.source_key, document: document.document_id }
    const present = keyBy(held, ({ id }) => id)
    return [
      ...found('INDEX_ENTRY_MISSING', entries.filter(({ id }) => !present.has(id)).length, place),
      ...[...groupBy(held, faultOf)].flatMap(([code, group]) =>
        code ? found(code, group.length, { ...place, entries: group.map(({ id }) => id) }) : [],
      ),
    ]
  })
}

function isSame({ stamp, tags }: IndexEntry, expected: ExpectedEntry): boolean {
  const [held, own] = [new Set(tags), new Set(expected.facets.tags)]
  return stamp === expected.stamp && held.size === own.size && tags.every((tag) => own.has(tag))
}

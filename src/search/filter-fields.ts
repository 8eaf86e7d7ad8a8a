import { openReadContext, type ReadOptions } from '../documents/read-context.js'
import { servedDocuments } from '../documents/visibility.js'
import type { Workspace } from '../workspace/workspace.js'

const DOCUMENTS_MAX = 2_000
const FIELDS_MAX = 50
const VALUES_MAX = 50
const VALUE_CHARACTERS_MAX = 100

export interface FilterField {
  readonly key: string
  /** The most frequent first. */
  readonly values: readonly string[]
  readonly hasMore: boolean
}

/** The metadata of the documents that the reader may see; in a large tenant, of a sample. */
export async function readFilterFields(
  workspace: Workspace,
  options: ReadOptions,
): Promise<FilterField[]> {
  const context = await openReadContext(workspace, options)
  const documents = await workspace.catalog.read(async (db) => {
    // Source keys are hashes, so the first ones are a fair sample.
    const rows = await db
      .selectFrom('documents')
      .select('source_key')
      .where('tenant', '=', context.tenant)
      .where('active_revision', 'is not', null)
      .orderBy('source_key')
      .limit(DOCUMENTS_MAX)
      .execute()
    const sourceKeys = rows.map((row) => row.source_key)
    return servedDocuments(db, context, sourceKeys)
  })

  const fields = new Map<string, { uses: number; counts: Map<string, number> }>()
  for (const [key, stated] of documents.flatMap(({ metadata }) => Object.entries(metadata))) {
    for (const value of [stated].flat()) {
      const text = typeof value === 'object' ? '' : String(value)
      if (text === '' || text.length > VALUE_CHARACTERS_MAX) continue
      const field = fields.get(key) ?? { uses: 0, counts: new Map() }
      field.uses++
      field.counts.set(text, (field.counts.get(text) ?? 0) + 1)
      fields.set(key, field)
    }
  }
  return [...fields]
    .sort(([left, one], [right, other]) => other.uses - one.uses || left.localeCompare(right))
    .slice(0, FIELDS_MAX)
    .map(([key, { counts }]) => ({
      key,
      values: [...counts]
        .sort(([left, one], [right, other]) => other - one || left.localeCompare(right))
        .slice(0, VALUES_MAX)
        .map(([value]) => value),
      hasMore: counts.size > VALUES_MAX,
    }))
}

import { sql } from 'kysely'
import { upToSize } from '../support/collections.js'
import type { Workspace } from '../workspace/workspace.js'

const PAGE_DOCUMENTS_MAX = 500
const PAGE_CHARACTERS_MAX = 2_000_000

/** The source keys of all a tenant's documents, in pages whose whole history fits in memory. */
export async function* documentPages(
  { catalog, dependencies }: Workspace,
  tenant: string,
  signal: AbortSignal | undefined,
): AsyncGenerator<string[]> {
  const characters = sql<number | null>`(select sum(characters) from revisions
    where revisions.tenant = documents.tenant and revisions.source_key = documents.source_key)`
  for (let after = ''; ; ) {
    await dependencies.pause(0, signal)
    const rows = await catalog.read((db) =>
      db
        .selectFrom('documents')
        .select(['source_key', characters.as('characters')])
        .where('tenant', '=', tenant)
        .where('source_key', '>', after)
        .orderBy('source_key')
        .limit(PAGE_DOCUMENTS_MAX)
        .execute(),
    )
    if (rows.length === 0) return
    after = rows.at(-1)?.source_key as string
    while (rows.length > 0) {
      const { length } = upToSize(rows, (row) => row.characters ?? 0, PAGE_CHARACTERS_MAX)
      yield rows.splice(0, length).map((row) => row.source_key)
      await dependencies.pause(0, signal)
    }
  }
}

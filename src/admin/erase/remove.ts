import type { DocumentRow } from '../../catalog/tables.js'
import type { Database } from '../../catalog/types.js'
import { commitChanges } from '../../documents/commit.js'
import { linksOf, readEditionTimelines, settleEditions } from '../../documents/editions/ranges.js'
import { inheritedIn, reachedFrom, withInherited } from '../../documents/editions/supersedes.js'
import { keyBy, unique } from '../../support/collections.js'
import type { Workspace } from '../../workspace/workspace.js'

/** Deletes documents' rows, and with them all that refers to them. */
export async function removeDocuments(
  workspace: Workspace,
  db: Database,
  tenant: string,
  documents: readonly DocumentRow[],
): Promise<void> {
  if (documents.length === 0) return
  const leaving = new Set(documents.map((row) => row.source_key))
  await handOnClaims(db, tenant, leaving)
  await commitChanges(
    db,
    documents.map((before) => ({ before, after: null })),
  )
  await settleEditions(workspace, db, tenant)
}

/**
 * Without the edition between them, or the name by which it was called before a move, an old
 * edition would answer again beside the newest.
 */
async function handOnClaims(
  db: Database,
  tenant: string,
  leaving: ReadonlySet<string>,
): Promise<void> {
  const editions = await readEditionTimelines(db, tenant)
  const behind = (key: string): string[] => {
    const document = leaving.has(key) ? editions.get(key)?.document : undefined
    if (!document) return []
    if (document.source_key !== key) return [document.source_key]
    return linksOf(document, editions).map(({ sourceKey }) => sourceKey)
  }
  const heirs = unique(editions.values()).flatMap(({ document }) => {
    const had = inheritedIn(document.supersedes)
    const handed = linksOf(document, editions).flatMap(({ id, sourceKey: key }) =>
      Array.from(reachedFrom(key, behind), (sourceKey) => ({ id, sourceKey })),
    )
    const links = [...had, ...handed].filter(({ sourceKey }) => !leaving.has(sourceKey))
    const distinct = keyBy(links, ({ id, sourceKey }) => sourceKey + id)
    const supersedes = withInherited(document.supersedes, [...distinct.values()])
    return supersedes === document.supersedes
      ? []
      : { before: document, after: { ...document, supersedes } }
  })
  await commitChanges(db, heirs)
}

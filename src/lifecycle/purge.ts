import { clearAnswerCache, purgeAnswers } from '../answers/upkeep.js'
import { renewEpoch } from '../catalog/tenants.js'
import { JeongbonError } from '../errors.js'
import { indexesOf } from '../generations/indexes.js'
import { readGenerations } from '../workspace/generations.js'
import type { Workspace } from '../workspace/workspace.js'
import { type DocumentName, findLineage } from './lineage.js'

export interface PurgeReport {
  /** The ids under which it was known. */
  readonly documents: readonly string[]
}

export async function purge(
  workspace: Workspace,
  name: DocumentName,
  signal: AbortSignal | undefined,
): Promise<PurgeReport> {
  const { tenant } = name
  const names = await workspace.catalog.write(tenant, async (db) => {
    const { names } = await findLineage(db, name)
    if (names.some((row) => row.legal_hold !== null)) {
      throw new JeongbonError('LEGAL_HOLD', `"${name.id}" is under a legal hold.`, {
        hint: 'Release it first.',
      })
    }
    const keys = names.map((row) => row.source_key)
    await purgeAnswers(db, tenant, keys)
    await db
      .deleteFrom('documents')
      .where('tenant', '=', tenant)
      .where('source_key', 'in', keys)
      .execute()
    await renewEpoch(db, tenant)
    return names
  })
  const keys = names.map((row) => row.source_key)
  for (const generation of await workspace.catalog.read((db) => readGenerations(db, tenant))) {
    for (const index of await indexesOf(workspace.engine(generation))) {
      const ids: string[] = []
      for await (const page of index.entries(keys, signal)) ids.push(...page.map(({ id }) => id))
      await index.remove(ids, signal)
    }
  }
  await clearAnswerCache(workspace, tenant)
  return { documents: names.map((row) => row.document_id) }
}

import { collectAnswers } from '../answers/upkeep.js'
import type { RetirementRow } from '../catalog/lifecycle-tables.js'
import { upsert } from '../catalog/rows.js'
import type { GenerationRow } from '../catalog/tables.js'
import type { Database } from '../catalog/types.js'
import { shortId } from '../identity/ids.js'
import { JeongbonError } from '../support/errors.js'
import { type Orphans, sweepOrphans } from '../sync/index/orphans.js'
import { interruptWork } from '../sync/queue/interrupt.js'
import type { Workspace } from '../workspace/workspace.js'
import { named, readRetained } from './choose.js'
import { assertConfiguredIndex, indexesOf } from './indexes.js'

/** The passages and vectors are those that no other generation uses, and that went with it. */
export interface RetireReport extends Orphans {
  readonly generation: string
}

export async function retireGeneration(
  workspace: Workspace,
  tenant: string,
  prefix: string,
  signal: AbortSignal | undefined,
): Promise<RetireReport> {
  const generation = await workspace.catalog.write(tenant, async (db) => {
    const retained = await readRetained(db, tenant)
    const row = named(retained, prefix)
    const { id } = row
    if (id === retained.serving.id) {
      throw new JeongbonError('GENERATION_SERVING', `Generation ${shortId(id)} is serving.`, {
        hint: 'Switch to another one first.',
      })
    }
    assertConfiguredIndex(workspace, row)
    const recheck_at = await interruptWork(workspace, db, tenant, 'generation', [id])
    const retirement = { tenant, generation: id, content: JSON.stringify(row), recheck_at }
    await upsert(db, 'retirements', ['tenant', 'generation'], [retirement])
    await db.deleteFrom('generations').where('tenant', '=', tenant).where('id', '=', id).execute()
    return id
  })
  await workspace.dependencies.crashPoint('generation:retired')
  await finishRetirements(workspace, tenant, signal)
  await collectAnswers(workspace, tenant)
  return { generation, ...(await sweepOrphans(workspace, tenant, { remove: true, signal })) }
}

export function readRetirements(db: Database, tenant: string): Promise<RetirementRow[]> {
  return db.selectFrom('retirements').selectAll().where('tenant', '=', tenant).execute()
}

/**
 * Drops the indexes of retired generations. A worker's late write would create an index again, so
 * the retirement stays recorded, and the drop is repeated, until no such write can arrive.
 */
export async function finishRetirements(
  workspace: Workspace,
  tenant: string,
  signal: AbortSignal | undefined,
): Promise<void> {
  const { catalog } = workspace
  const began = workspace.now()
  for (const { content, recheck_at } of await catalog.read((db) => readRetirements(db, tenant))) {
    const generation: GenerationRow = JSON.parse(content)
    for (const index of await indexesOf(workspace.openGeneration(generation)))
      await index.drop(signal)
    if ((recheck_at ?? 0) > began) continue
    await catalog.write(tenant, (db) =>
      db
        .deleteFrom('retirements')
        .where('tenant', '=', tenant)
        .where('generation', '=', generation.id)
        .execute(),
    )
  }
}

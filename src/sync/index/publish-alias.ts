import { readServingGeneration } from '../../workspace/generations.js'
import type { Workspace } from '../../workspace/workspace.js'

/** Points a cluster's alias at the serving generation, for tools outside. */
export async function publishServing(
  workspace: Workspace,
  tenant: string,
  signal: AbortSignal | undefined,
): Promise<void> {
  const serving = await workspace.catalog.read((db) => readServingGeneration(db, tenant))
  if (serving) await (await workspace.openGeneration(serving).index())?.publish(signal)
}

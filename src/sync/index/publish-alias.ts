import { readServingGeneration } from '../../catalog/generations.js'
import type { Workspace } from '../../workspace/workspace.js'

/** Points the index server's alias at the serving generation, for other programs that read it. */
export async function publishServing(
  workspace: Workspace,
  tenant: string,
  signal: AbortSignal | undefined,
): Promise<void> {
  const serving = await workspace.catalog.read((db) => readServingGeneration(db, tenant))
  if (serving) await (await workspace.openGeneration(serving).index())?.publish(signal)
}

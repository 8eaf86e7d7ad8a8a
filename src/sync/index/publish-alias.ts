import type { Workspace } from '../../workspace/workspace.js'
import { readServingGeneration } from './prepare-generations.js'

/** Points the index server's alias at the serving generation, for other programs that read it. */
export async function publishServing(
  workspace: Workspace,
  tenant: string,
  signal: AbortSignal | undefined,
): Promise<void> {
  const serving = await workspace.catalog.read((db) => readServingGeneration(db, tenant))
  if (serving) await (await workspace.openGeneration(serving).index())?.publish(signal)
}

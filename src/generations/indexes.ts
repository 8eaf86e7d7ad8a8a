import type { GenerationRow } from '../catalog/tables.js'
import { indexLocation } from '../indexes/settings.js'
import type { SearchIndex } from '../indexes/types.js'
import { UsageError } from '../support/errors.js'
import type { OpenGeneration } from '../workspace/open-generation.js'
import type { Workspace } from '../workspace/workspace.js'

/** Every index that holds something of a generation: what a purge clears and a retirement drops. */
export async function indexesOf(generation: OpenGeneration): Promise<SearchIndex[]> {
  const indexes = [await generation.index(), await generation.historyIndex()]
  return indexes.filter((index) => index !== undefined)
}

/** Erasing from the configured index proves nothing if the passages went to another. */
export function assertConfiguredIndex({ config }: Workspace, generation: GenerationRow): void {
  const configured = indexLocation(config.index)
  if (configured === generation.index_location) return
  throw new UsageError(
    'INDEX_MOVED',
    `The documents were indexed in "${generation.index_location}", but the configuration names "${configured}".`,
    { hint: 'Pass the right --config; or, if the index has moved, run `jeongbon sync` first.' },
  )
}

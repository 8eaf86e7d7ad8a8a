import type { SearchIndex } from '../indexes/types.js'
import type { Engine } from '../workspace/engine.js'

/** Every index that holds something of a generation: what a purge clears and a retirement drops. */
export async function indexesOf(engine: Engine): Promise<SearchIndex[]> {
  const indexes = [await engine.index(), await engine.historyIndex()]
  return indexes.filter((index) => index !== undefined)
}

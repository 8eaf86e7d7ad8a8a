import type { SearchIndex } from '../indexes/types.js'
import type { Engine } from '../workspace/engine.js'

/** Every index that holds something of a generation: what a purge clears and a retirement drops. */
export async function indexesOf(engine: Engine): Promise<SearchIndex[]> {
  const index = await engine.index()
  return index ? [index] : []
}

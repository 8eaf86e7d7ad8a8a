import type { SearchIndex } from './types.js'

/** The ids of the passages that an index holds of these documents. */
export async function heldIds(
  index: SearchIndex,
  sourceKeys: readonly string[],
  signal: AbortSignal | undefined,
): Promise<string[]> {
  const pages: string[][] = []
  for await (const page of index.entries(sourceKeys, signal)) pages.push(page.map(({ id }) => id))
  return pages.flat()
}

import type { ReadContext } from '../documents/read-context.js'
import type { SearchIndex } from '../indexes/types.js'
import { DAYS_KEY, dayNumber } from '../sync/history/state.js'
import type { OpenGeneration } from '../workspace/open-generation.js'

export type SearchedIndex = Pick<SearchIndex, 'search'>

/** The requests of one process fill an index in turn, so that only the first does the work. */
const fills = new WeakMap<SearchIndex, Promise<unknown>>()

/** The generation's own index or, as of a date, its history index narrowed to that day. */
export async function searchedIndex(
  context: ReadContext,
  generation: OpenGeneration,
): Promise<SearchedIndex | undefined> {
  const { asOf, workspace } = context
  if (context.isIndexBehind) {
    const { indexReturned } = await import('../sync/index/returned.js')
    await indexReturned(workspace, context.tenant, context.signal)
  }
  if (asOf === null) return generation.index()
  const index = await generation.historyIndex()
  if (!index) return undefined

  const { fillHistory } = await import('../sync/history/fill.js')
  const fill = () => fillHistory(context, generation, index)
  const filled = Promise.resolve(fills.get(index)).then(fill, fill)
  fills.set(index, filled)
  const firstDay = await filled
  if (firstDay !== null && asOf < firstDay) {
    workspace.context.onNotice?.(`Nothing was in force on ${asOf}: history begins on ${firstDay}.`)
  }

  const day = dayNumber(asOf)
  const onDay = { tags: [], intervals: [{ key: DAYS_KEY, min: day, max: day }] }
  return {
    search: (query, signal) => index.search({ ...query, filter: [...query.filter, onDay] }, signal),
  }
}

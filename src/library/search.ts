import { openReadContext } from '../documents/read-context.js'
import { checkQuery } from '../search/query.js'
import { findHits, type SearchOptions } from '../search/search.js'
import type { SearchResult } from '../search/types.js'
import { consultGate } from '../verified/gate/consult.js'
import type { Workspace } from '../workspace/workspace.js'

/** Searches, with a boost for the clauses that a verified question like the query rests on. */
export async function search(
  workspace: Workspace,
  query: string,
  options: SearchOptions,
): Promise<SearchResult> {
  const text = checkQuery(query)
  const context = await openReadContext(workspace, options)
  // Verified answers speak of the present only, and one leg asked for alone gets no help.
  const isGuided = context.asOf === null && (options.mode ?? 'hybrid') === 'hybrid' && text !== ''
  return findHits(context, text, options, isGuided ? await consultGate(context, text) : {})
}

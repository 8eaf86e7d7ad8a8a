import { openScope, type ScopeOptions } from '../documents/read-context.js'
import { consultGate } from '../verified/gate/consult.js'
import type { Workspace } from '../workspace/workspace.js'
import { joinedText } from './arrange.js'
import { checkQuery } from './query.js'
import { type RankingOptions, retrieve } from './retrieve.js'
import { sourceOf } from './source.js'
import type { Hit, SearchResult } from './types.js'

export interface SearchOptions extends ScopeOptions, RankingOptions {
  /** Adds each stage's rank and score to the hits. */
  readonly explain?: boolean | undefined
}

export async function search(
  workspace: Workspace,
  query: string,
  options: SearchOptions,
): Promise<SearchResult> {
  const text = checkQuery(query)
  const scope = await openScope(workspace, options)
  // Verified answers speak of the present only, and one leg asked for alone gets no help.
  const isGuided = scope.asOf === null && (options.mode ?? 'hybrid') === 'hybrid' && text !== ''
  const guidance = isGuided ? await consultGate(scope, text) : {}
  const { candidates, degraded } = await retrieve(scope, text, options, guidance)
  const hits = candidates.map(
    ({ chunk, parts, score, duplicates, explanation }): Hit => ({
      ...sourceOf(chunk),
      text: joinedText(parts),
      metadata: chunk.metadata,
      score,
      alsoIn: duplicates.map(sourceOf),
      ...(options.explain && { explanation }),
    }),
  )
  return { hits, degraded }
}

import type { ReadContext, ReadOptions } from '../documents/read-context.js'
import { joinedText } from './arrange.js'
import type { Guidance } from './retrieve.js'
import { type RankingOptions, retrieve } from './retrieve.js'
import { sourceOf } from './source.js'
import type { Hit, SearchResult } from './types.js'

export interface SearchOptions extends ReadOptions, RankingOptions {
  /** Adds each stage's rank and score to the hits. */
  readonly explain?: boolean | undefined
}

export async function findHits(
  context: ReadContext,
  text: string,
  options: SearchOptions,
  guidance: Guidance,
): Promise<SearchResult> {
  const { candidates, degraded } = await retrieve(context, text, options, guidance)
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

import { byScore } from '../arrange.js'
import type { Candidate } from '../types.js'

/** Each query is searched at least this deep, so that its hits can be compared with the others'. */
export const MERGED_DEPTH = 20

/**
 * A hit is worth its query's weight divided by its rank. A rewrite's best hit therefore comes
 * first, but its second passes the question's own best hit only if the question finds it too.
 */
const TYPED_WEIGHT = 0.35
const REWRITE_WEIGHT = 1 - TYPED_WEIGHT
/** For a rewrite that shares no hit with the question. Its best hit comes sixth. */
const OFF_TOPIC_WEIGHT = 0.06

type Ranking = readonly Candidate[]

/**
 * One order from the hits of the question as typed and of each rewrite. Only the rewrite that
 * values a hit most counts, so each part of a split question gets its own hit to the top.
 */
export function mergeRankings(typed: Ranking, rewritten: readonly Ranking[]): Candidate[] {
  const typedWorth = worthIn(typed, TYPED_WEIGHT)
  const rewriteWorths = rewritten.map((ranking) =>
    worthIn(ranking, isOffTopic(ranking, typed) ? OFF_TOPIC_WEIGHT : REWRITE_WEIGHT),
  )
  const scored = [typed, ...rewritten].flatMap((ranking, query) =>
    ranking.map((candidate) => {
      const worths = [typedWorth, ...rewriteWorths].map((worthOf) => worthOf(candidate))
      const score = (worths[0] ?? 0) + Math.max(0, ...worths.slice(1))
      const explanation = { ...candidate.explanation, ...(query > 0 && { rewrite: query }) }
      return { candidate: { ...candidate, score, explanation }, ownWorth: worths[query] ?? 0 }
    }),
  )
  // Queries may join different neighbours to one passage. The longest version is kept.
  scored.sort(
    (left, right) =>
      byScore(left.candidate, right.candidate) ||
      right.candidate.parts.length - left.candidate.parts.length ||
      right.ownWorth - left.ownWorth,
  )
  const taken = new Set<string>()
  return scored.flatMap(({ candidate }) => {
    const ids = chunkIdsOf(candidate)
    if (ids.some((id) => taken.has(id))) return []
    for (const id of ids) taken.add(id)
    return candidate
  })
}

function chunkIdsOf({ parts, duplicates }: Candidate): string[] {
  return [...parts, ...duplicates].map(({ chunkId }) => chunkId)
}

function worthIn(ranking: Ranking, weight: number): (candidate: Candidate) => number {
  const worths = new Map(
    ranking.flatMap((one, at) => chunkIdsOf(one).map((id) => [id, weight / (at + 1)] as const)),
  )
  return (candidate) => Math.max(...chunkIdsOf(candidate).map((id) => worths.get(id) ?? 0))
}

/** A question that finds little, as slang does in a keyword search, is no test of its rewrite. */
function isOffTopic(ranking: Ranking, typed: Ranking): boolean {
  if (typed.length < MERGED_DEPTH) return false
  const typedIds = new Set(typed.slice(0, MERGED_DEPTH).flatMap(chunkIdsOf))
  const ids = ranking.slice(0, MERGED_DEPTH).flatMap(chunkIdsOf)
  return !ids.some((id) => typedIds.has(id))
}

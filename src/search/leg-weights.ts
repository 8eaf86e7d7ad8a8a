// How far to trust each leg for one query. An everyday or cross-language question wants the vector
// leg and a lawyer's query the keywords, and a leg whose best hits are chance matches wants little.
import type { ReadContext } from '../documents/read-context.js'
import type { IndexHit } from '../indexes/types.js'
import { normaliser } from './fusion.js'
import type { Proposals } from './legs.js'
import { readRankingWeights } from './ranker/weights.js'
import type { Understanding } from './understand.js'

const TOP = 3
/** The signals look at this many of each leg's best hits. */
export const SIGNAL_DEPTH = 5

/** What the legs' results say about the query. */
export function legSignals(
  { keyword = [], vector = [] }: Proposals,
  { ownTerms, officialWords }: Understanding,
): Record<string, number> {
  const asked = ownTerms.reduce((sum, { weight }) => sum + weight, 0)
  return {
    length: Math.log(1 + asked),
    // Low where the best keyword hit matches only a small part of the query.
    keywordStrength: Math.log((0.1 + (keyword[0]?.score ?? 0)) / (1 + asked)),
    keywordLead: lead(keyword),
    vectorLead: lead(vector),
    keywordHitsSeconded: seconded(keyword, vector),
    vectorHitsSeconded: seconded(vector, keyword),
    // High where the query model knows the subject.
    familiarity: officialWords[0]?.weight ?? 0,
  }
}

/**
 * The vector leg's share: the configured one, moved by what the signals say. They were learnt on
 * tuned vectors and say nothing of another embedder's, for which the share stays as configured.
 */
export function vectorWeightOf(
  { workspace, trial }: ReadContext,
  proposals: Proposals,
  understanding: Understanding,
): number {
  if (!proposals.vector?.length) return 0
  if (!proposals.keyword?.length) return 1
  const { fusion, vectorWeight: configured } = { ...workspace.config.search, ...trial }
  if (fusion !== 'adaptive' || !understanding.isTuned) return configured

  const signals = legSignals(proposals, understanding)
  const { bias, signals: weights } = readRankingWeights().fusion
  const shift = Object.entries(weights).reduce(
    (sum, [name, weight]) => sum + weight * (signals[name] as number),
    bias,
  )
  // The shift is in log-odds, so the share stays between 0 and 1, and a configured 0 or 1 holds.
  const raised = configured * Math.exp(shift)
  return raised / (raised + 1 - configured)
}

/** How far the best hit stands above the fifth, from 0 to 1. */
function lead(hits: readonly IndexHit[]): number {
  const fifth = hits[SIGNAL_DEPTH - 1]
  return fifth ? 1 - normaliser(hits)(fifth) : 1
}

/** What the other leg thinks of one leg's best hits, from 0 to 1. */
function seconded(hits: readonly IndexHit[], others: readonly IndexHit[]): number {
  const best = new Set(hits.slice(0, TOP).map(({ id }) => id))
  const worthOf = normaliser(others)
  const shared = others.filter(({ id }) => best.has(id))
  return shared.reduce((sum, hit) => sum + worthOf(hit), 0) / Math.max(1, best.size)
}

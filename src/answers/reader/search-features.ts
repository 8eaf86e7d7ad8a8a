import type { Candidate, QueryExplanation } from '../../search/types.js'
import type { Choice } from './choices.js'
import type { Features } from './model.js'

const CLEAR_LOGITS = 5

/**
 * How search ranked a choice's passage. But for `cosine`, scores are compared with those of the
 * other hits, so that they mean the same under any model.
 */
export function searchFeatures(
  { hit, section, chunk }: Choice,
  candidates: readonly Candidate[],
): Features {
  const { explanation, score } = hit ?? section.hit
  const { keyword, vector } = explanation
  const best = Math.max(...candidates.map((one) => one.score)) || 1
  const rivals = candidates.filter(
    (one) => !section.chunks.some(({ chunkId }) => chunkId === one.chunk.chunkId),
  )
  const bestOf = (leg: 'keyword' | 'vector', some = candidates) =>
    Math.max(0, ...some.map((one) => one.explanation[leg]?.score ?? 0))
  const cosines = candidates.flatMap((one) => one.explanation.vector?.score ?? [])
  const spread = Math.max(1e-6, bestOf('vector') - Math.min(bestOf('vector'), ...cosines))
  const vectorLead = ((vector?.score ?? 0) - bestOf('vector', rivals)) / spread
  const scoreLead = (section.hit.score - Math.max(0, ...rivals.map((one) => one.score))) / best
  const logits = rivals.flatMap((one) => one.explanation.rerank?.score ?? [])
  const logit = section.hit.explanation.rerank?.score
  const isReranked = logit !== undefined && logits.length > 0
  const rerankLead = isReranked ? (logit - Math.max(...logits)) / CLEAR_LOGITS : scoreLead
  const votes = (some: readonly Candidate[]) =>
    some.reduce((sum, one) => sum + 1 / (2 + candidates.indexOf(one)), 0)
  const inDocument = candidates.filter((one) => one.chunk.sourceKey === chunk.sourceKey)
  return {
    isHit: Number(hit !== undefined),
    isBestChunk: Number(hit?.chunk.chunkId === chunk.chunkId),
    rank: 1 / (1 + (hit ? candidates.indexOf(hit) : section.rank + 1)),
    sectionRank: Math.log1p(section.rank),
    score: score / best,
    scoreLead,
    rerankLead: Math.min(1, Math.max(-1, rerankLead)),
    keywordRank: keyword ? 1 / keyword.rank : 0,
    keywordShare: (keyword?.score ?? 0) / (bestOf('keyword') || 1),
    keywordLead: ((keyword?.score ?? 0) - bestOf('keyword', rivals)) / (bestOf('keyword') || 1),
    hasVectors: Number(cosines.length > 0),
    vectorRank: vector ? 1 / Math.sqrt(vector.rank) : 0,
    vectorLead: cosines.length > 0 ? Math.min(1, Math.max(-1, vectorLead)) : 0,
    documentVotes: votes(inDocument) / votes(candidates),
    // The default embedder's cosines all lie within a tenth of 0.85.
    cosine: 10 * ((vector?.score ?? Math.min(1, ...cosines)) - 0.85),
  }
}

/** How well a choice has the words that the query model expects in the answering rule. */
export function officialFeatures(
  { span, chunk }: Choice,
  words: QueryExplanation['officialWords'],
): Features {
  const weightIn = (text: string) =>
    words.reduce((sum, { word, weight }) => sum + (text.includes(word) ? weight ** 2 : 0), 0)
  const total = words.reduce((sum, { weight }) => sum + weight ** 2, 0) || 1
  const own = `${span.label} ${span.text}`.toLowerCase()
  const heading = (chunk.headingPath.at(-1) ?? chunk.title).toLowerCase()
  const placed = weightIn(`${heading} ${span.row?.caption ?? ''} ${own}`)
  return {
    officialOwn: weightIn(own) / total,
    officialHeading: weightIn(heading) / total,
    official: placed / total,
    officialWeight: Math.log1p(placed),
  }
}

import type { Features } from './features.js'
import { readRankingWeights } from './weights.js'

/** The default reranker's logit for a passage: the higher, the likelier that it answers. */
export function scoreFeatures(features: Features): number {
  const { features: names, units, bias } = readRankingWeights().ranker
  const values = names.map((name) => features[name] as number)
  let logit = bias
  for (const unit of units) {
    const input = unit.weights.reduce((sum, weight, at) => sum + weight * (values[at] as number), 0)
    logit += unit.output * Math.max(0, input + unit.bias)
  }
  return logit
}

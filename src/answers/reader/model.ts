import { readFileSync } from 'node:fs'
import { packageFile } from '../../support/package-file.js'

/** Named numbers that say how well a span answers. None depends on a particular word or office. */
export type Features = Record<string, number>

/** A weight for each feature. That of `bias` is simply added. */
export type Weights = Readonly<Record<string, number>>

/** What training/reader learns. */
export interface ReaderWeights {
  /** Scores a span. The scores of one question's spans give their probabilities by softmax. */
  readonly spans: Weights
  /** The log-odds that an answer is right, by what search had: cosines belong to one embedder. */
  readonly confidence: Readonly<Record<'defaultEmbedder' | 'otherEmbedder' | 'keywords', Weights>>
}

let loaded: ReaderWeights | undefined

export function readerWeights(): ReaderWeights {
  loaded ??= JSON.parse(readFileSync(packageFile('weights/reader.json'), 'utf8')) as ReaderWeights
  return loaded
}

export function scoreWith(weights: Weights, features: Features): number {
  let score = weights.bias ?? 0
  for (const name in weights) score += (weights[name] as number) * (features[name] ?? 0)
  return score
}

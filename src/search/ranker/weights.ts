import { readFileSync } from 'node:fs'
import { packageFile, unreadablePackageFile } from '../../support/package-file.js'

const FILE = 'weights/ranker.json'

/** Written by training/ranker/train.py. */
interface RankingWeights {
  readonly fusion: { readonly bias: number; readonly signals: Readonly<Record<string, number>> }
  /** One hidden layer of rectified units, whose weights are in the order of `features`. */
  readonly ranker: {
    readonly features: readonly string[]
    readonly bias: number
    readonly units: readonly {
      readonly weights: readonly number[]
      readonly bias: number
      readonly output: number
    }[]
  }
}

let weights: RankingWeights | undefined

export function readRankingWeights(): RankingWeights {
  try {
    weights ??= JSON.parse(readFileSync(packageFile(FILE), 'utf8')) as RankingWeights
    return weights
  } catch (error) {
    throw unreadablePackageFile(FILE, error)
  }
}

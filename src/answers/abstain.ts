import { DEFAULT_EMBEDDING } from '../models/settings.js'
import { joinedText } from '../search/arrange.js'
import type { Candidate } from '../search/types.js'
import type { Engine } from '../workspace/engine.js'
import type { AnswersSettings } from './settings.js'
import type { EvidenceScore } from './types.js'
import type { QuestionWords } from './words.js'

const DEFAULT_EMBEDDER_COSINE = 0.83

type Thresholds = AnswersSettings['abstain']

/** What retrieval knows of how well a passage answers. A stage that did not see it is absent. */
interface Signals {
  readonly rerank: number | undefined
  readonly cosine: number | undefined
  readonly coverage: number
}

export function searchedText({ chunk, parts }: Candidate): string {
  return [chunk.title, ...chunk.headingPath, joinedText(parts)].join('\n')
}

export function signalsOf(candidate: Candidate, words: QuestionWords): Signals {
  const { rerank, vector } = candidate.explanation
  const coverage = words.coverageOf(searchedText(candidate))
  return { rerank: rerank?.score, cosine: vector?.score, coverage }
}

/** The best passage's score on the most telling signal that there is. Null without passages. */
export function weighEvidence(
  passages: readonly Signals[],
  thresholds: Thresholds,
): EvidenceScore | null {
  for (const signal of ['rerank', 'cosine', 'coverage'] as const) {
    const threshold = thresholds[signal]
    const scores = passages.flatMap((signals) => signals[signal] ?? [])
    if (threshold !== undefined && scores.length > 0) {
      return { signal, score: Math.max(...scores), threshold }
    }
  }
  return null
}

export function isEnough(evidence: EvidenceScore | null): boolean {
  return evidence !== null && evidence.score >= evidence.threshold
}

export function thresholdsFor({ settings: { embedding } }: Engine, stated: Thresholds): Thresholds {
  const isDefault = embedding !== 'none' && embedding.model === DEFAULT_EMBEDDING.model
  return { ...stated, cosine: stated.cosine ?? (isDefault ? DEFAULT_EMBEDDER_COSINE : undefined) }
}

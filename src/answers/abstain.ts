import type { AnswersSettings } from '../config/answers.js'
import { DEFAULT_EMBEDDING } from '../models/settings.js'
import { joinedText } from '../search/arrange.js'
import type { Candidate } from '../search/types.js'
import type { OpenGeneration } from '../workspace/open-generation.js'
import type { EvidenceScore } from './types.js'
import type { QuestionWords } from './words.js'

/** Cosines of the default embedder: of an unrelated passage, a doubtful one, and one that answers. */
const COSINE = { unrelated: 0.8, doubtful: 0.85, usual: 0.88 }
/** In logits. The reranker alone tells little: it scores everyday wording low even where it fits. */
const WEIGHTS = { cosine: 60, coverage: 10 }

type Thresholds = AnswersSettings['abstain']

/** What retrieval knows of how well a passage answers. A stage that did not see it is absent. */
type Signals = Readonly<Record<EvidenceScore['signal'], number | undefined>>

export function searchedText({ chunk, parts }: Candidate): string {
  return [chunk.title, ...chunk.headingPath, joinedText(parts)].join('\n')
}

function hasDefaultEmbedder({ settings: { embedding } }: OpenGeneration): boolean {
  return embedding !== 'none' && embedding.model === DEFAULT_EMBEDDING.model
}

export function signalsOf(
  generation: OpenGeneration,
  candidates: readonly Candidate[],
  words: QuestionWords,
): Signals[] {
  const hasCosines =
    hasDefaultEmbedder(generation) && candidates.some(({ explanation }) => explanation.vector)
  return candidates.map((candidate) => {
    const { rerank, vector } = candidate.explanation
    const coverage = words.coverageOf(searchedText(candidate))
    const nearness = hasCosines ? (vector?.score ?? COSINE.unrelated) - COSINE.usual : 0
    const combined =
      rerank && rerank.score + WEIGHTS.coverage * coverage + WEIGHTS.cosine * nearness
    return { combined, cosine: vector?.score, coverage }
  })
}

/** The best passage's score on the most telling signal that there is. Null without passages. */
export function weighEvidence(
  passages: readonly Signals[],
  thresholds: Thresholds,
): EvidenceScore | null {
  for (const signal of ['combined', 'cosine', 'coverage'] as const) {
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

export function thresholdsFor(generation: OpenGeneration, stated: Thresholds): Thresholds {
  const known = hasDefaultEmbedder(generation) ? COSINE.doubtful : undefined
  return { ...stated, cosine: stated.cosine ?? known }
}

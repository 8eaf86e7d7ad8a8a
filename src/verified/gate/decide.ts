import { normaliseQuestion } from '../../analysis/normalise.js'
import { objection } from './guard.js'
import type { Thresholds } from './thresholds.js'

export interface Decision<T> {
  readonly path: 'gate_instant' | 'gate_hint' | 'gate_rag'
  /** The verified question to answer from, or to give as a hint. */
  readonly match?: T
  /** Of the match, else of the nearest candidate; null without candidates. */
  readonly similarity: number | null
}

/** `candidates` come best first. Without thresholds, only an equal question is instant. */
export function decide<T extends { question: string; similarity: number }>(
  asked: string,
  candidates: readonly T[],
  thresholds: Thresholds | undefined,
): Decision<T> {
  const [nearest] = candidates
  if (!nearest) return { path: 'gate_rag', similarity: null }

  const normalised = normaliseQuestion(asked)
  // The nearest may be a near miss of the one that was meant, so try each in order.
  const match =
    candidates.find(({ question }) => normaliseQuestion(question) === normalised) ??
    candidates.find(
      ({ question, similarity }) =>
        thresholds && similarity >= thresholds.top && !objection(asked, question),
    )
  if (match) return { path: 'gate_instant', match, similarity: match.similarity }

  const { similarity } = nearest
  if (!thresholds || !(similarity >= thresholds.bottom)) return { path: 'gate_rag', similarity }
  return { path: 'gate_hint', match: nearest, similarity }
}

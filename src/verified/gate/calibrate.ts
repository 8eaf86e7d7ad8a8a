import { normaliseQuestion } from '../../analysis/normalise.js'
import type { Embedder } from '../../models/types.js'
import { batches, keyBy, unique } from '../../support/collections.js'
import type { Context } from '../../support/context.js'
import { JeongbonError } from '../../support/errors.js'
import { dot } from '../../support/vectors.js'
import { GUARD_VERSION, objection } from './guard.js'
import type { Pair } from './pairs.js'
import type { Thresholds } from './thresholds.js'

const PAIRS_OF_A_KIND_MIN = 10
const SAME_KEPT = 0.9
const CONFIDENCE = 0.95
const LIMITING_PAIRS_MAX = 5
const BATCH_TEXTS = 64
/** Thresholds are whole thousandths; a cosine varies by less than that between machines. */
const STEPS = 1000
/** The lower edges of the distributions' bands, narrow where thresholds usually fall. */
const BANDS = [0.99, 0.98, 0.97, 0.96, 0.95, 0.94, 0.92, 0.9, 0.85, 0.8, 0.7, 0.5, -1]

interface ScoredPair extends Pair {
  readonly similarity: number
  readonly passesGuard: boolean
}

interface Counts {
  readonly pairs: number
  readonly passGuard: number
}

export interface Calibration extends Thresholds {
  /** The top threshold holds only with this guard. */
  readonly guardVersion: string
  readonly same: Counts & { readonly instant: number }
  readonly different: Counts
  /** Repeated pairs, and pairs of equal questions, which say nothing about a threshold. */
  readonly skipped: number
  /** At `confidence`, at most this share of different pairs like these would be instant. */
  readonly falseInstantBound: number
  readonly confidence: number
  /** The nearest different pairs that the guard lets by. The first holds `top` up. */
  readonly limiting: readonly ScoredPair[]
  readonly bands: readonly { from: number; same: Counts; different: Counts }[]
}

/**
 * `bottom` keeps 90% of the same pairs. `top` is above every different pair that the guard lets
 * by, and never below `bottom`.
 */
export async function calibrate(
  pairs: readonly Pair[],
  embedder: Pick<Embedder, 'embed'>,
  options: Pick<Context, 'onProgress'> & { signal?: AbortSignal | undefined } = {},
): Promise<Calibration> {
  const usable = usablePairs(pairs)
  const questions = unique(usable.flatMap(({ q1, q2 }) => [q1, q2]))
  const vectors = new Map<string, Float32Array>()
  for (const batch of batches(questions, BATCH_TEXTS)) {
    const embedded = await embedder.embed(batch, 'query', options.signal)
    for (const [at, vector] of embedded.entries()) vectors.set(batch[at] as string, vector)
    const progress = { done: vectors.size, total: questions.length }
    options.onProgress?.({ task: 'Embedding the pairs', unit: 'questions', ...progress })
  }
  const vectorOf = (question: string) => vectors.get(question) as Float32Array
  const scored = usable
    .map((pair) => ({
      ...pair,
      similarity: dot(vectorOf(pair.q1), vectorOf(pair.q2)),
      passesGuard: !objection(pair.q1, pair.q2),
    }))
    .sort((left, right) => right.similarity - left.similarity)
  return { ...thresholdsFor(scored), skipped: pairs.length - usable.length }
}

function usablePairs(pairs: readonly Pair[]): Pair[] {
  const sides = ({ q1, q2 }: Pair) => unique([q1, q2].map(normaliseQuestion)).sort()
  const unequal = pairs.filter((pair) => sides(pair).length === 2)
  const usable = [...keyBy(unequal, (pair) => [pair.same, ...sides(pair)].join('\n')).values()]
  const same = usable.filter((pair) => pair.same).length
  const different = usable.length - same
  if (Math.min(same, different) >= PAIRS_OF_A_KIND_MIN) return usable

  const oneKind = usable.length > 0 && Math.min(same, different) === 0
  const repeats = usable.length < pairs.length ? ', repeats and equal questions aside' : ''
  throw new JeongbonError(
    oneKind ? 'PAIRS_OF_ONE_KIND' : 'PAIRS_TOO_FEW',
    `${oneKind ? 'The pairs are all of one kind' : 'There are too few pairs'}: ` +
      `${same} same and ${different} different${repeats}.`,
    {
      hint:
        `Give at least ${PAIRS_OF_A_KIND_MIN} of each kind. ` +
        'It takes 300 different pairs to bound false instant answers at 1%.',
    },
  )
}

/** `scored` comes nearest first. */
function thresholdsFor(scored: readonly ScoredPair[]): Omit<Calibration, 'skipped'> {
  const same = scored.filter((pair) => pair.same)
  const different = scored.filter((pair) => !pair.same)
  const limiting = different.filter((pair) => pair.passesGuard).slice(0, LIMITING_PAIRS_MAX)
  const lastKept = same[Math.ceil(same.length * SAME_KEPT) - 1] as ScoredPair
  const bottom = Math.floor(lastKept.similarity * STEPS) / STEPS
  const cleared = (Math.ceil((limiting[0]?.similarity ?? -1) * STEPS) + 1) / STEPS
  const top = Math.max(bottom, cleared)

  const bandOf = (pair: ScoredPair) => BANDS.find((from) => pair.similarity >= from) ?? -1
  return {
    top,
    bottom,
    guardVersion: GUARD_VERSION,
    same: {
      ...countsOf(same),
      instant: same.filter((pair) => pair.passesGuard && pair.similarity >= top).length,
    },
    different: countsOf(different),
    falseInstantBound: 1 - (1 - CONFIDENCE) ** (1 / different.length),
    confidence: CONFIDENCE,
    limiting,
    bands: BANDS.map((from) => ({
      from,
      same: countsOf(same.filter((pair) => bandOf(pair) === from)),
      different: countsOf(different.filter((pair) => bandOf(pair) === from)),
    })),
  }
}

function countsOf(pairs: readonly ScoredPair[]): Counts {
  return { pairs: pairs.length, passGuard: pairs.filter((pair) => pair.passesGuard).length }
}

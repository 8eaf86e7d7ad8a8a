import { type Estimate, estimate, pairedDifference } from './metrics.js'

const FOLDS = 5

/** A setting as it is, and as the questions would have it. Figures for `tuned` are cross-validated. */
export interface WeightFit {
  readonly current: { readonly value: number; readonly ndcg10: Estimate }
  readonly tuned: { readonly value: number; readonly ndcg10: Estimate }
  readonly gain: Estimate
}

export interface ThresholdFit {
  readonly current: AnsweredShares
  readonly tuned: AnsweredShares
}

interface AnsweredShares {
  readonly value: number
  /** The share that gets an answer, of the questions that have one, and of those that have none. */
  readonly answerable: number
  readonly unanswerable: number
}

export interface Evidence {
  readonly isAnswerable: boolean
  /** Null where search found nothing. */
  readonly score: number | null
}

const mean = (values: readonly number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / (values.length || 1)

/** The value that all items choose, and for each item the one that the other folds choose. */
function crossValidate<Item>(
  items: readonly Item[],
  values: readonly number[],
  current: number,
  meritOf: (value: number, items: readonly Item[]) => number,
): { best: number; heldOut: (at: number) => number } {
  // Of equally good values, the one nearest to today's wins.
  const ordered = values.toSorted((a, b) => Math.abs(a - current) - Math.abs(b - current))
  const choose = (some: readonly Item[]): number =>
    ordered
      .map((value) => ({ value, merit: meritOf(value, some) }))
      .reduce((best, next) => (next.merit > best.merit + 1e-12 ? next : best)).value
  const byFold = Array.from({ length: FOLDS }, (_, fold) =>
    choose(items.filter((_, at) => at % FOLDS !== fold)),
  )
  return { best: choose(items), heldOut: (at) => byFold[at % FOLDS] as number }
}

/** `scores` holds each question's nDCG at every weight, `current` among them. */
export function fitWeight(
  scores: readonly ReadonlyMap<number, number>[],
  current: number,
): WeightFit {
  const scoresAt = (weightOf: (at: number) => number, some = scores): number[] =>
    some.map((byWeight, at) => byWeight.get(weightOf(at)) as number)
  const weights = [...(scores[0]?.keys() ?? [])]
  const { best, heldOut } = crossValidate(scores, weights, current, (weight, some) =>
    mean(scoresAt(() => weight, some)),
  )
  const [before, after] = [scoresAt(() => current), scoresAt(heldOut)]
  return {
    current: { value: current, ndcg10: estimate(before) },
    tuned: { value: best, ndcg10: estimate(after) },
    gain: pairedDifference(after, before),
  }
}

/** The threshold that best parts the two kinds: the one share answered, less the other. */
export function fitThreshold(evidence: readonly Evidence[], current: number): ThresholdFit {
  // Sorted by kind, so that every fold gets its share of each.
  const items = evidence.toSorted((a, b) => Number(a.isAnswerable) - Number(b.isAnswerable))
  const sharesAt = (thresholdOf: (at: number) => number, some: readonly Evidence[] = items) => {
    const shareOf = (kind: boolean): number =>
      mean(
        some.flatMap(({ isAnswerable, score }, at) =>
          isAnswerable === kind ? Number(score !== null && score >= thresholdOf(at)) : [],
        ),
      )
    return { answerable: shareOf(true), unanswerable: shareOf(false) }
  }
  const scores = Float64Array.from(items.flatMap(({ score }) => score ?? [])).sort()
  const between = Array.from(scores.subarray(1), (score, at) =>
    Number(((score + (scores[at] as number)) / 2).toFixed(3)),
  )
  const { best, heldOut } = crossValidate(items, [current, ...between], current, (value, some) => {
    const { answerable, unanswerable } = sharesAt(() => value, some)
    return answerable - unanswerable
  })
  return {
    current: { value: current, ...sharesAt(() => current) },
    tuned: { value: best, ...sharesAt(heldOut) },
  }
}

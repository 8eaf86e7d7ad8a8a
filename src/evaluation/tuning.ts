import { mean } from '../support/numbers.js'
import { type Estimate, estimate, pairedDifference } from './metrics.js'

const FOLDS = 5
/** A wrong answer does more harm than a suggestion in place of a right one. */
const COST_OF_WRONG = 1.5

/** A setting as it is, and as the questions would have it. Figures for `tuned` are cross-validated. */
export interface WeightFit {
  readonly current: { readonly value: number; readonly ndcg10: Estimate }
  readonly tuned: { readonly value: number; readonly ndcg10: Estimate }
  readonly gain: Estimate
}

export interface ThresholdFit {
  readonly current: AnsweredShares
  readonly tuned: AnsweredShares
  readonly isBetter: boolean
}

interface AnsweredShares {
  readonly value: number
  /** The share that gets an answer, of the questions that have one, and of those that have none. */
  readonly answerable: number
  readonly unanswerable: number
  /** Right answers, as a share of the answerable questions, and wrong ones, of the answers given. */
  readonly right: number
  readonly wrong: number
}

export interface LabelledScore {
  readonly isAnswerable: boolean
  /** Whether the answer is right, if it is given. */
  readonly isRight: boolean
  /** Null where search found nothing. */
  readonly score: number | null
}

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

/** The threshold that gives the most right answers, less the cost of the wrong ones. */
export function fitThreshold(evidence: readonly LabelledScore[], current: number): ThresholdFit {
  // Sorted by kind, so that every fold gets its share of each.
  const items = evidence.toSorted((a, b) => Number(a.isRight) - Number(b.isRight))
  const givenAt = (thresholdOf: (at: number) => number, some: readonly LabelledScore[] = items) =>
    some.filter(({ score }, at) => score !== null && score >= thresholdOf(at))
  const meritOf = (given: readonly LabelledScore[]): number =>
    given.reduce((sum, { isRight }) => sum + (isRight ? 1 : -COST_OF_WRONG), 0)
  const sharesOf = (given: readonly LabelledScore[]) => {
    const answerable = (some: readonly LabelledScore[]) =>
      some.filter((one) => one.isAnswerable).length
    const right = given.filter(({ isRight }) => isRight).length
    return {
      answerable: answerable(given) / (answerable(items) || 1),
      unanswerable: (given.length - answerable(given)) / (items.length - answerable(items) || 1),
      right: right / (answerable(items) || 1),
      wrong: (given.length - right) / (given.length || 1),
    }
  }
  const scores = Float64Array.from(items.flatMap(({ score }) => score ?? [])).sort()
  const between = Array.from(scores.subarray(1), (score, at) =>
    Number(((score + (scores[at] as number)) / 2).toFixed(3)),
  )
  const { best, heldOut } = crossValidate(items, [current, ...between], current, (value, some) =>
    meritOf(givenAt(() => value, some)),
  )
  const [before, after] = [givenAt(() => current), givenAt(heldOut)]
  return {
    current: { value: current, ...sharesOf(before) },
    tuned: { value: best, ...sharesOf(after) },
    isBetter: best !== current && meritOf(after) > meritOf(before),
  }
}

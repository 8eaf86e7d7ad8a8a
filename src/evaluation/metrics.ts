/** A mean and its 95% confidence interval. */
export interface Estimate {
  readonly mean: number
  readonly low: number
  readonly high: number
}

/** How relevant each document is; only grades above 0 count. */
export type Grades = Readonly<Record<string, number>>

const RESAMPLES = 2000

function gradeOf(grades: Grades, document: string): number {
  return Object.hasOwn(grades, document) ? Math.max(0, grades[document] as number) : 0
}

export function relevantGrades(grades: Grades): number[] {
  return Object.values(grades).filter((grade) => grade > 0)
}

/** The gain is the grade itself, as in trec_eval and BEIR. */
export function ndcg(ranking: readonly string[], grades: Grades, depth: number): number {
  const discounted = (gains: readonly number[]): number =>
    gains.slice(0, depth).reduce((sum, gain, at) => sum + gain / Math.log2(at + 2), 0)
  const ideal = relevantGrades(grades).sort((left, right) => right - left)
  return discounted(ranking.map((document) => gradeOf(grades, document))) / discounted(ideal)
}

export function recall(ranking: readonly string[], grades: Grades, depth: number): number {
  const found = ranking.slice(0, depth).filter((document) => gradeOf(grades, document) > 0)
  return found.length / relevantGrades(grades).length
}

export function reciprocalRank(ranking: readonly string[], grades: Grades): number {
  const at = ranking.findIndex((document) => gradeOf(grades, document) > 0)
  return at < 0 ? 0 : 1 / (at + 1)
}

/** By nearest rank; 0 of no values. */
export function percentile(values: readonly number[], share: number): number {
  return Float64Array.from(values).sort()[Math.max(0, Math.ceil(share * values.length) - 1)] ?? 0
}

/** A percentile bootstrap with a fixed seed, so the same values give the same interval. */
export function estimate(values: readonly number[]): Estimate {
  const count = values.length
  if (count === 0) return { mean: 0, low: 0, high: 0 }
  let state = 1
  const means = Array.from({ length: RESAMPLES }, () => {
    let sum = 0
    for (let drawn = 0; drawn < count; drawn++) {
      state = (state * 48_271) % 2_147_483_647
      sum += values[state % count] as number
    }
    return sum / count
  })
  return {
    mean: values.reduce((sum, value) => sum + value, 0) / count,
    low: percentile(means, 0.025),
    high: percentile(means, 0.975),
  }
}

/** How much `a` exceeds `b`, which hold the scores of the same questions in the same order. */
export function pairedDifference(a: readonly number[], b: readonly number[]): Estimate {
  if (a.length !== b.length)
    throw new RangeError(`Cannot pair ${a.length} scores with ${b.length}.`)
  return estimate(a.map((score, at) => score - (b[at] as number)))
}

/** A count out of a total, with the 95% interval of that share. */
export interface Share extends Estimate {
  readonly count: number
  readonly of: number
}

/** Wilson's interval, which stays wide where a few questions all come out the same. */
export function shareOf(count: number, of: number): Share {
  if (of === 0) return { count, of, mean: 0, low: 0, high: 1 }
  const squared = 1.96 ** 2
  const centre = (count + squared / 2) / (of + squared)
  const half = Math.sqrt(squared * ((count * (of - count)) / of + squared / 4)) / (of + squared)
  const [low, high] = [Math.max(0, centre - half), Math.min(1, centre + half)]
  return { count, of, mean: count / of, low, high }
}

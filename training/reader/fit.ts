import type { Features, Weights } from '../../src/answers/reader/model.js'

const EPOCHS = 16
const BATCH = 32
const RATE = 0.04
/** Added to each feature's spread, so that a rare one is not blown up. */
const SPREAD_MIN = 0.15

/** Some options, of which the best graded should win. Grade 0 is wrong. */
export interface Contest {
  readonly options: readonly Features[]
  readonly grades: readonly number[]
}

export interface Fitting {
  /** For each feature: 1 if more of it can only help, -1 if only harm, and 0 if either. */
  readonly directions: Readonly<Record<string, number>>
  /** The strength of the pull towards zero, as a number of contests. */
  readonly penalty: number
}

/** Softmax regression by Adam. The order of the contests is fixed, so the result is too. */
export function fitSoftmax(
  contests: readonly Contest[],
  { directions, penalty }: Fitting,
): Weights {
  const names = Object.keys(directions)
  const width = names.length
  const spreads = names.map((name) => spreadOf(contests, name) + SPREAD_MIN)
  const rows = contests.map(({ options, grades }) => {
    const values = new Float32Array(options.length * width)
    for (const [option, features] of options.entries()) {
      for (const [at, name] of names.entries()) {
        values[option * width + at] = (features[name] ?? 0) / (spreads[at] as number)
      }
    }
    return { values, grades }
  })

  const weights = new Float64Array(width)
  const [mean, square] = [new Float64Array(width), new Float64Array(width)]
  const steps = Math.ceil((EPOCHS * rows.length) / BATCH)
  let seed = 1
  for (let step = 1; step <= steps; step++) {
    const gradient = weights.map((weight) => (penalty * BATCH * weight) / rows.length)
    for (let drawn = 0; drawn < BATCH; drawn++) {
      seed = (seed * 48_271) % 2_147_483_647
      addGradient(rows[seed % rows.length] as (typeof rows)[0], weights, gradient)
    }
    for (const [at, slope] of gradient.entries()) {
      mean[at] = 0.9 * (mean[at] as number) + 0.1 * slope
      square[at] = 0.99 * (square[at] as number) + 0.01 * slope ** 2
      const size = Math.sqrt((square[at] as number) / (1 - 0.99 ** step)) + 1e-6
      const moved =
        (weights[at] as number) - (RATE * (1 - step / steps) * (mean[at] as number)) / size
      weights[at] = moved * (directions[names[at] as string] as number) < 0 ? 0 : moved
    }
  }
  const fitted = names.map((name, at) => [
    name,
    Number(((weights[at] as number) / (spreads[at] as number)).toFixed(3)),
  ])
  return Object.fromEntries(fitted.filter(([, weight]) => weight !== 0))
}

/** Logistic regression, as a contest between an answer and silence. */
export function fitChance(
  examples: readonly { features: Features; isRight: boolean }[],
  fitting: Fitting,
): Weights {
  const names = Object.keys(fitting.directions)
  const meanOf = (name: string) =>
    examples.reduce((sum, { features }) => sum + (features[name] ?? 0), 0) / examples.length
  const means: Features = Object.fromEntries(names.map((name) => [name, meanOf(name)]))
  const contests = examples.map(({ features, isRight }) => {
    const centred = names.map((name) => [name, (features[name] ?? 0) - (means[name] as number)])
    return {
      options: [{ ...Object.fromEntries(centred), bias: 1 }, {}],
      grades: isRight ? [1, 0] : [0, 1],
    }
  })
  const { bias = 0, ...weights } = fitSoftmax(contests, {
    ...fitting,
    directions: { ...fitting.directions, bias: 0 },
  })
  const shift = Object.entries(weights).reduce(
    (sum, [name, weight]) => sum + weight * (means[name] as number),
    0,
  )
  return { bias: Number((bias - shift).toFixed(3)), ...weights }
}

function spreadOf(contests: readonly Contest[], name: string): number {
  let [count, sum, squares] = [0, 0, 0]
  for (const { options } of contests) {
    for (const { [name]: value = 0 } of options) {
      count++
      sum += value
      squares += value ** 2
    }
  }
  return Math.sqrt(Math.max(0, squares / count - (sum / count) ** 2))
}

/** Half of the loss asks for any right option, and half for one of the best grade. */
function addGradient(
  { values, grades }: { values: Float32Array; grades: readonly number[] },
  weights: Float64Array,
  gradient: Float64Array,
): void {
  const width = weights.length
  const scores = grades.map((_, option) => {
    let score = 0
    for (let at = 0; at < width; at++)
      score += (weights[at] as number) * (values[option * width + at] as number)
    return score
  })
  const [highest, bestGrade] = [Math.max(...scores), Math.max(...grades)]
  const odds = scores.map((score) => Math.exp(score - highest) + 1e-30)
  const totalFrom = (least: number) =>
    odds.reduce((sum, odd, at) => sum + ((grades[at] as number) >= least ? odd : 0), 0)
  const [all, right, best] = [totalFrom(0), totalFrom(1), totalFrom(bestGrade)]
  for (const [option, odd] of odds.entries()) {
    const grade = grades[option] as number
    const slope =
      odd * (1 / all - (grade > 0 ? 0.5 / right : 0) - (grade === bestGrade ? 0.5 / best : 0))
    if (Math.abs(slope) < 1e-4) continue
    for (let at = 0; at < width; at++) {
      gradient[at] = (gradient[at] as number) + slope * (values[option * width + at] as number)
    }
  }
}

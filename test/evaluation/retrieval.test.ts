import { expect, test } from 'vitest'
import { estimate, ndcg, pairedDifference, percentile } from '../../src/evaluation/metrics.js'
import { evaluateRetrieval } from '../../src/evaluation/retrieval.js'

test('nDCG weighs grades by rank, against the best order of all labels', () => {
  const grades = { a: 2, b: 1, c: 1, wrong: -1 }
  expect(ndcg(['wrong', 'b', 'a'], grades, 10)).toBeCloseTo(1.6309 / 3.1309, 4)
  expect(ndcg(['a', 'b'], grades, 2)).toBe(1)
  expect(ndcg(['constructor'], grades, 10)).toBe(0)
})

test('percentiles go by nearest rank, in numeric order', () => {
  expect([0, 0.5, 0.95].map((share) => percentile([100, 9, 20, 3], share))).toEqual([3, 9, 100])
})

test('an interval is repeatable, and as wide as the normal approximation says', () => {
  const values = Array.from({ length: 400 }, (_, n) => n % 2)
  const { mean, low, high } = estimate(values)
  expect(mean).toBe(0.5)
  expect(low).toBeCloseTo(0.5 - 1.96 * 0.025, 2)
  expect(high).toBeCloseTo(0.5 + 1.96 * 0.025, 2)
  expect(estimate(values)).toEqual({ mean, low, high })
})

test('pairing shows a small steady gain among widely spread scores', () => {
  const scores = Array.from({ length: 50 }, (_, n) => n / 50)
  expect(
    pairedDifference(
      scores.map((score) => score + 0.01),
      scores,
    ).low,
  ).toBeCloseTo(0.01, 6)
})

test('a report counts each document once, within ten, and skips the unanswerable', async () => {
  const rankings: Record<string, string[]> = {
    second: ['x', 'x', 'a', 'a'],
    late: [...'0123456789a'],
  }
  const questions = [
    { id: '1', text: 'second', relevant: { a: 1, b: 1 } },
    { id: '2', text: 'late', relevant: { a: 1 } },
    { id: '3', text: 'unanswerable', relevant: { a: 0 } },
  ]
  expect(await evaluateRetrieval(questions, async (text) => rankings[text] ?? [])).toMatchObject({
    questions: 2,
    unanswerable: 1,
    ndcg10: { mean: expect.closeTo(0.6309 / 1.6309 / 2, 4) },
    recall: { 1: { mean: 0 }, 3: { mean: 0.25 }, 10: { mean: 0.25 } },
    mrr: { mean: 0.25 },
  })
})

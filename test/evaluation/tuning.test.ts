import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { fitThreshold, fitWeight } from '../../src/evaluation/tuning.js'
import { createSite, OPERATOR } from '../support/site.js'

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at))

test('a weight that helps every question is found, with its gain', () => {
  const scores = times(
    20,
    () =>
      new Map([
        [0.4, 0.5],
        [0.7, 0.75],
        [1, 0.25],
      ]),
  )
  expect(fitWeight(scores, 0.4)).toMatchObject({ tuned: { value: 0.7 }, gain: { mean: 0.25 } })
})

test('a weight that only one question likes shows no gain on held-out questions', () => {
  const scores = times(
    20,
    (at) =>
      new Map([
        [0.4, 0.2],
        [0.9, at === 0 ? 1 : 0.19],
      ]),
  )
  const { tuned, gain } = fitWeight(scores, 0.4)
  expect(tuned.value).toBe(0.9)
  expect(gain.mean).toBeLessThan(0)
})

test('the threshold parts right answers from wrong, and an empty search is never answered', () => {
  const evidence = [
    ...times(15, () => ({ isAnswerable: true, isRight: true, score: 3 })),
    ...times(5, () => ({ isAnswerable: true, isRight: false, score: 1 })),
    ...times(5, () => ({ isAnswerable: false, isRight: false, score: 0 })),
    ...times(5, () => ({ isAnswerable: false, isRight: false, score: null })),
  ]
  expect(fitThreshold(evidence, -5)).toEqual({
    current: { value: -5, answerable: 1, unanswerable: 0.5, right: 0.75, wrong: 0.4 },
    tuned: { value: 2, answerable: 0.75, unanswerable: 0, right: 0.75, wrong: 0 },
    isBetter: true,
  })
})

test('tuning moves the weight to the leg that finds the answers, and embeds each question once', async () => {
  // The stand-in's vectors follow spelling, so they prefer the decoy, which lacks the code.
  const site = await createSite(
    Object.fromEntries(
      times(20, (at) => [
        [`rule${at}.md`, `Form HR-${100 + at} covers overtime, lodging and the cost of meals.`],
        [`decoy${at}.md`, `xwhichx xzebrax ${at}`],
      ]).flat(),
    ),
    { search: { vectorWeight: 1 } },
  )
  await site.sync()
  const path = join(site.folder, 'questions.jsonl')
  const write = (questions) => writeFileSync(path, questions.map(JSON.stringify).join('\n'))
  const questions = [
    ...times(20, (at) => ({ text: `which zebra HR-${100 + at}`, relevant: [`rule${at}.md`] })),
    ...times(10, (at) => ({ text: `quokka ${'z'.repeat(at + 1)}`, relevant: [] })),
  ]
  write(questions)
  site.embedder.texts = []

  const { vectorWeight, abstain } = await site.jeongbon.tune(path, { reader: OPERATOR })
  expect(vectorWeight.tuned.value).toBeLessThan(1)
  expect(vectorWeight.tuned.ndcg10.mean).toBe(1)
  expect(vectorWeight.gain.low).toBeGreaterThan(0)
  expect(abstain).toMatchObject({
    signal: 'confidence',
    tuned: { wrong: 0, unanswerable: 0 },
  })
  expect(abstain.tuned.right).toBeGreaterThan(0.9)
  expect(site.embedder.texts).toHaveLength(questions.length)

  write(questions.slice(0, 5))
  await expect(site.jeongbon.tune(path, { reader: OPERATOR })).rejects.toMatchObject({
    code: 'TOO_FEW_QUESTIONS',
  })
})

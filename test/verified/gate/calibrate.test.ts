import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { openEmbedder } from '../../../src/models/embedder.js'
import { DEFAULT_EMBEDDING } from '../../../src/models/settings.js'
import { packageFile } from '../../../src/support/package-file.js'
import { calibrate } from '../../../src/verified/gate/calibrate.js'
import { readPairs } from '../../../src/verified/gate/pairs.js'
import { renderCalibration } from '../../../src/verified/gate/render.js'
import { shippedThresholds } from '../../../src/verified/gate/thresholds.js'

const read = (text) => readPairs(Buffer.from(text))

describe('readPairs', () => {
  test.each([
    'q1\tq2\tsame\n가\t나\t1\n다\t라\t0\n',
    '\ufeffPairs, March\r\n\r\nSame;Q1;Q2;note\r\nTRUE;가;나;\r\n;;;\r\nfalse;다;라;x\r\n',
    'q1,q2,same\n"가", 나 ,1.0\nq1,q2,same\n다,라,X',
  ])('reads %j', (text) => {
    expect(read(text)).toMatchObject([
      { q1: '가', q2: '나', same: true },
      { q1: '다', q2: '라', same: false },
    ])
  })

  test.each([
    ['q1\tq2\tsame\n가\t나\t1\n가\t\t0\n가\t다\t2', 'Line 3 lacks a question. Line 4 has "2"'],
    ['q1\tq2\n가\t나', 'no column same'],
    ['가\t나\t1', 'no header'],
  ])('names what is wrong with %j', (text, message) => {
    expect(() => read(text)).toThrow(message)
  })
})

describe('calibrate', () => {
  /** Pairs with the given cosines, and an embedder that gives them those. */
  function scripted({ same = [], stopped = [], passing = [] }) {
    const cosines = new Map()
    const pairs = [
      ...same.map((cosine) => [cosine, '쉽니까', true]),
      ...stopped.map((cosine) => [cosine, '못 쉬나요', false]),
      ...passing.map((cosine) => [cosine, '쉬어요', false]),
    ].map(([cosine, verb, same], line) => {
      cosines.set(`${line}일 ${verb}`, cosine)
      return { line, q1: `${line}일 쉬나요`, q2: `${line}일 ${verb}`, same }
    })
    const vectorOf = (cosine = 1) => Float32Array.of(cosine, Math.sqrt(1 - cosine ** 2))
    return [pairs, { embed: async (texts) => texts.map((text) => vectorOf(cosines.get(text))) }]
  }
  const same = [0.5, 0.8005, 0.85, 0.9, 0.92, 0.94, 0.96, 0.97, 0.98, 0.99]
  const stopped = Array(10).fill(0.995)

  test('sets the top above what the guard lets by, and keeps 90% above the bottom', async () => {
    const result = await calibrate(...scripted({ same, stopped, passing: [0.7, 0.9305] }))
    expect(result).toMatchObject({ top: 0.932, bottom: 0.8, same: { pairs: 10, instant: 5 } })
    expect((1 - result.falseInstantBound) ** 12).toBeCloseTo(0.05)

    const text = renderCalibration(result)
    expect(text).toMatch(/^0\.99\+ +1 #+ +10 \.+$/m)
    expect(text).toMatch(/^0\.92\+ .* < top$/m)
    expect(text).toContain('at most 22%')
    expect(text).toContain('line 21: 21일 쉬나요 | 21일 쉬어요')
  })

  test('never puts the top below the bottom', async () => {
    expect(await calibrate(...scripted({ same, stopped }))).toMatchObject({ top: 0.8, bottom: 0.8 })
  })

  test('refuses too few pairs, however often repeated, and pairs of one kind', async () => {
    const [pairs, embedder] = scripted({ same, stopped: [0.9] })
    await expect(calibrate(Array(20).fill(pairs).flat(), embedder)).rejects.toMatchObject({
      code: 'PAIRS_TOO_FEW',
      message: expect.stringContaining('10 same and 1 different'),
    })
    await expect(calibrate(...scripted({ same }))).rejects.toMatchObject({
      code: 'PAIRS_OF_ONE_KIND',
    })
  })

  test('gives the shipped thresholds for the default model, and for it alone', async () => {
    const embedder = await openEmbedder(DEFAULT_EMBEDDING, { env: process.env })
    const pairs = readPairs(readFileSync(packageFile('data/workplace-pairs.tsv')))
    const { top, bottom } = await calibrate(pairs, embedder).finally(() => embedder.close())

    expect(shippedThresholds(embedder.identity)).toEqual({
      top: expect.closeTo(top, 2),
      bottom: expect.closeTo(bottom, 2),
    })
    expect(shippedThresholds({ ...embedder.identity, weights: 'other' })).toBeUndefined()
  })
})

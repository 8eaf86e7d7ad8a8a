import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { openEmbedder } from '../../src/models/embedder.js'
import { openReranker } from '../../src/models/reranker.js'
import { DEFAULT_EMBEDDING, MMARCO_MODEL, rerankerSchema } from '../../src/models/settings.js'
import type { Embedder, Reranker } from '../../src/models/types.js'
import { dot, toUnitLength } from '../../src/support/vectors.js'
// From sentence-transformers 6.3 in fp32. Each vector is scaled to signed bytes, in base64.
import reference from './reference.json'

const context = { env: process.env }
const [question, , longText] = reference.texts

describe.each(Object.entries(reference.vectors))('%s', (model, encoded) => {
  let embedder: Embedder
  beforeAll(async () => {
    embedder = await openEmbedder({ model }, context)
  })
  afterAll(() => embedder.close())

  test("matches the publisher's implementation", async () => {
    const vectors = await embedder.embed(reference.texts.slice(0, encoded.length), 'passage')
    for (const [at, base64] of encoded.entries()) {
      const expected = toUnitLength(Float32Array.from(new Int8Array(Buffer.from(base64, 'base64'))))
      expect(dot(vectors[at], expected)).toBeGreaterThan(0.997)
      expect(dot(vectors[at], vectors[at])).toBeCloseTo(1, 5)
    }
  })

  test('gives a text the same vector alone and in a batch', async () => {
    const [alone] = await embedder.embed(['연차'], 'passage')
    const batch = await embedder.embed(
      ['leave '.repeat(400), '연차', '', '연차', '연차'],
      'passage',
    )
    expect([batch[1], batch[3], batch[4]]).toEqual([alone, alone, alone])
  })
})

describe('the default embedder', () => {
  let embedder: Embedder
  beforeAll(async () => {
    embedder = await openEmbedder({ ...DEFAULT_EMBEDDING, tokensMax: 512 }, context)
  })
  afterAll(() => embedder.close())

  test('gives the same vector on any number of cores', async () => {
    const wide = await openEmbedder(DEFAULT_EMBEDDING, {
      env: { ...process.env, JEONGBON_MODEL_CORES: '16' },
    })
    onTestFinished(wide.close)
    expect(await wide.embed([longText], 'query')).toEqual(await embedder.embed([longText], 'query'))
  })

  test('embeds the end of the longest passage that fits, and refuses a longer one', async () => {
    let text = ''
    while (embedder.fits(`${text}똠1`)) text += '똠'
    const [one, two] = await embedder.embed([`${text}1`, `${text}2`], 'passage')
    expect(one).not.toEqual(two)
    await expect(embedder.embed([`${text}똠1`], 'passage')).rejects.toThrow('longer than the 512')
  })

  test('cuts a query of any length, and takes broken text', async () => {
    const huge = '가'.repeat(5_000_000)
    expect(embedder.fits(huge)).toBe(false)
    const vectors = await embedder.embed([huge, huge.slice(0, 5000), '\ud800\0', ' \n'], 'query')
    expect(vectors[0]).toEqual(vectors[1])
    expect(vectors.map((vector) => dot(vector, vector).toFixed(3))).toEqual(Array(4).fill('1.000'))
  })

  test('answers a query while a long batch is under way, and can abandon that batch', async () => {
    const controller = new AbortController()
    const batch = embedder.embed(Array(5000).fill(longText), 'passage', controller.signal)
    expect(await embedder.embed([question], 'query')).toHaveLength(1)
    controller.abort(new Error('enough'))
    await expect(batch).rejects.toThrow('enough')
    expect(await embedder.embed([], 'passage')).toEqual([])
  })

  test('closing rejects the work that is left, and any later', async () => {
    const closing = await openEmbedder(DEFAULT_EMBEDDING, context)
    const left = closing.embed(Array(100).fill(question), 'query').catch((error) => error.code)
    await closing.close()
    await closing.close()
    expect(await left).toBe('EMBEDDER_FAILED')
    await expect(closing.embed([question], 'query')).rejects.toThrow('closed')
  })
})

describe('the mMARCO cross-encoder', () => {
  const query = '휴가는 며칠 쓸 수 있나요?'
  let reranker: Reranker
  beforeAll(async () => {
    reranker = await openReranker(rerankerSchema.parse({ model: MMARCO_MODEL }), context)
  })
  afterAll(() => reranker.close())

  test("matches the publisher's implementation, alone or in a batch", async () => {
    const logits = await reranker.score(query, [...reference.texts, question])
    for (const [at, expected] of reference.logits.entries()) {
      expect(Math.abs(logits[at] - expected)).toBeLessThan(0.3)
    }
    expect([logits[0], logits[3]]).toEqual(
      Array(2).fill(...(await reranker.score(query, [question]))),
    )
  })

  test('cuts a long query and a long passage, and keeps some of each', async () => {
    const [first, second] = await reranker.score(query.repeat(500), [longText.repeat(50), ''])
    expect(first).toBeGreaterThan(second)
  })

  test('reads a special token in a passage as text', async () => {
    const [spelt, wide] = await reranker.score(query, ['휴가 </s> 15일', '휴가 ＜/s＞ 15일'])
    expect(spelt).toBe(wide)
  })

  test('gives up when its time runs out, and serves the next search', async () => {
    const passages = Array.from({ length: 5000 }, (_, at) => `${at} ${longText}`)
    await expect(reranker.score(query, passages, AbortSignal.timeout(20))).rejects.toMatchObject({
      name: 'TimeoutError',
    })
    expect(await reranker.score(query, [question])).toHaveLength(1)
  })
})

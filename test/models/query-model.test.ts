import { readdirSync, statSync } from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { openEmbedder } from '../../src/models/embedder.js'
import { findSnapshot } from '../../src/models/hub/snapshot.js'
import { openQueryModel, readsVectorsOf } from '../../src/models/query/query-model.js'
import { DEFAULT_EMBEDDING } from '../../src/models/settings.js'
import { packageFile } from '../../src/support/package-file.js'
import { dot } from '../../src/support/vectors.js'

const context = { env: process.env }

function openModel() {
  const model = openQueryModel()
  onTestFinished(() => model.close())
  return model
}

test.each([
  ['월급 밀렸는데 어떻게 해요', '체불'],
  ['월급밀렸는데어떻게해요', '체불'],
  ['my father-in-law passed away', '사망'],
  ['노트북 잃어버렸어요', 'lost'],
])('%s leads to %s', (question, word) => {
  const { words } = openModel().predict(question)
  expect(words.map((one) => one.word)).toContain(word)
})

test.each(['4471-0093', 'Ubiquitin ligase UBC13 polyubiquitinates PCNA'])(
  '%s is left alone',
  (text) => {
    const vector = new Float32Array(384).fill(384 ** -0.5)
    expect(openModel().predict(text, vector)).toEqual({ words: [], vector: undefined })
  },
)

test('the vector moves towards the answering rule, and away from its neighbour', async () => {
  const embedder = await openEmbedder(DEFAULT_EMBEDDING, context)
  onTestFinished(() => embedder.close())
  const question = '월급 밀렸는데 어떻게 해요'
  const rules = [
    '체불된 임금에는 지연이자를 더하여 청산한다.',
    '월급여는 기본급과 수당으로 구성한다.',
  ]
  const [asked] = await embedder.embed([question], 'query')
  const [right, wrong] = await embedder.embed(rules, 'passage')
  const { vector } = openModel().predict(question, asked)
  const margin = (one) => dot(one, right) - dot(one, wrong)
  expect(margin(vector)).toBeGreaterThan(margin(asked) + 0.02)
  expect(dot(vector, vector)).toBeCloseTo(1)

  const { identity } = embedder
  const { folder } = await findSnapshot(DEFAULT_EMBEDDING.model, undefined, context)
  const { weights } = await findSnapshot(folder, undefined, context)
  expect([identity, { ...identity, weights }].map(readsVectorsOf)).toEqual([true, true])
  const others = [{ weights: 'other' }, { pooling: 'mean' }, { queryPrefix: 'query: ' }]
  expect(others.filter((other) => readsVectorsOf({ ...identity, ...other }))).toEqual([])
})

test('it ships in 30 MB or less', () => {
  const folder = packageFile('weights/query-model')
  const sizes = readdirSync(folder).map((name) => statSync(`${folder}/${name}`).size)
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(30e6)
})

import { json } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import { openEmbedder } from '../../src/models/embedder.js'
import { openReranker } from '../../src/models/reranker.js'
import { embeddingSchema, rerankerSchema } from '../../src/models/settings.js'
import { bigramVector, startEmbeddingServer } from '../support/embedding-server.js'
import { listen } from './listen.js'

/** `answer` returns the status, the body and any headers, or nothing to leave the caller waiting. */
async function serve(answer) {
  const requests = []
  const { url, close } = await listen(async (request, response) => {
    const body = await json(request)
    requests.push({ path: request.url, authorization: request.headers.authorization, body })
    const [status, reply, headers] = answer(body, requests.length) ?? []
    if (status) response.writeHead(status, headers).end(JSON.stringify(reply))
  })
  return { url, requests, close }
}

const embedder = (settings, env = {}, pinned?) =>
  openEmbedder({ model: 'm', ...settings }, { env }, pinned)
const reranker = (settings) =>
  openReranker({ ...rerankerSchema.parse({}), ...settings }, { env: {} })
const listOf = (...embeddings) => ({
  data: embeddings.map((embedding, index) => ({ index, embedding })),
})

test('keeps the order across batches, halves a batch that is too large, learns dimensions', async () => {
  const server = await startEmbeddingServer({ dimensions: 3072 })
  onTestFinished(server.close)
  server.failWhen = (texts) => (texts.length > 3 ? 413 : undefined)
  const texts = Array.from({ length: 25 }, (_, at) => `제${at}조`)
  const opened = await embedder({ url: server.url, batchSize: 8, passagePrefix: 'p: ' })
  expect(opened.identity.dimensions).toBeNull()

  const vectors = await opened.embed(texts, 'passage')
  expect(vectors.map((vector) => [...vector].map(Boolean))).toEqual(
    texts.map((text) => bigramVector(`p: ${text}`, 3072).map(Boolean)),
  )
  expect(server.texts).toHaveLength(25)
  expect(opened.identity.dimensions).toBe(3072)
})

test('orders by index, reads base64 and normalises', async () => {
  const base64 = Buffer.from(Float32Array.of(0, 2).buffer).toString('base64')
  const { url } = await serve(() => [200, { data: listOf([5, 0], base64).data.reverse() }])
  const vectors = await (await embedder({ url })).embed(['a', 'b'], 'passage')
  expect(vectors).toEqual([Float32Array.of(1, 0), Float32Array.of(0, 1)])
})

test.each([
  ['1 vectors for 2 texts', listOf([1])],
  ['zero or non-finite', listOf([1], [0])],
  ['no readable vector', listOf([1], [null])],
  ['different lengths', listOf([1], [1, 2])],
  ['no list', null],
])('refuses a reply with %s', async (cause, reply) => {
  const { url } = await serve(() => [200, reply])
  await expect((await embedder({ url })).embed(['a', 'b'], 'passage')).rejects.toThrow(cause)
})

test('refuses another model, version or dimension than the generation has', async () => {
  const { url } = await serve((_, count) => [200, listOf(Array(count + 1).fill(1))])
  const first = await embedder({ url })
  await first.embed(['a'], 'query')
  const refusal = { code: 'EMBEDDER_MISMATCH' }
  await expect(embedder({ url, model: 'other' }, {}, first.identity)).rejects.toMatchObject(refusal)
  await expect(embedder({ url, version: '2' }, {}, first.identity)).rejects.toMatchObject(refusal)
  const second = await embedder({ url }, {}, first.identity)
  await expect(second.embed(['a'], 'query')).rejects.toMatchObject(refusal)
})

test.each([
  [429, 'rate_limit', 3],
  [503, 'busy', 3],
  [429, 'insufficient_quota', 1],
  [401, 'invalid_api_key', 1],
])('asks %i %s %i times, and hides the key', async (status, code, attempts) => {
  const error = { code, message: 'Refused sk-secret.' }
  const { url, requests } = await serve(() => [status, { error }, { 'retry-after': '0' }])
  const opened = await embedder({ url, apiKeyEnv: 'KEY' }, { KEY: 'sk-secret' })
  await expect(opened.embed(['a'], 'query')).rejects.toThrow(`${status} (Refused ***.)`)
  expect(requests.map((r) => r.authorization)).toEqual(Array(attempts).fill('Bearer sk-secret'))
})

test("keeps OpenAI's key from other servers, cuts a query and refuses a long passage", async () => {
  const { url, requests } = await serve(() => [200, listOf([1])])
  const opened = await embedder({ url: `${url}/v1/`, tokensMax: 32 }, { OPENAI_API_KEY: 'sk-x' })
  await expect(opened.embed(['가'.repeat(31)], 'passage')).rejects.toThrow('longer than the 32')
  await opened.embed(['가'.repeat(31)], 'query')
  expect(requests).toMatchObject([
    { path: '/v1/embeddings', authorization: undefined, body: { input: ['가'.repeat(30)] } },
  ])
})

test('names a server that is silent or gone', async () => {
  const { url, close } = await serve(() => undefined)
  const opened = await embedder({ url, timeoutMs: 20 })
  await expect(opened.embed(['a'], 'query')).rejects.toThrow('no answer in 20 ms')
  close()
  await expect(opened.embed(['a'], 'query')).rejects.toMatchObject({ code: 'EMBEDDER_UNREACHABLE' })
})

test.each([{ url: 'http://me:pw@127.0.0.1/v1' }, { apiKeyEnv: 'sk-secret' }])(
  'settings hold no secret: %j',
  (settings) => expect(embeddingSchema.safeParse({ model: 'm', ...settings }).success).toBe(false),
)

test("reranks in Cohere's shape, turning probabilities into logits", async () => {
  const results = [
    { index: 1, relevance_score: 0.9 },
    { index: 0, relevance_score: 0.5 },
  ]
  const { url, requests } = await serve(() => [200, { results }])
  const logits = await (await reranker({ url, model: 'm' })).score('q', ['a', 'b'])
  expect(logits).toEqual([0, expect.closeTo(Math.log(9))])
  expect(requests).toMatchObject([{ path: '/rerank', body: { query: 'q', documents: ['a', 'b'] } }])
})

test("reranks in text-embeddings-inference's shape, in batches", async () => {
  const { url } = await serve(({ texts }) => [
    200,
    texts.map((text, index) => ({ index, score: +text })),
  ])
  const scores = Array.from({ length: 50 }, (_, at) => at - 10)
  expect(await (await reranker({ url })).score('q', scores.map(String))).toEqual(scores)
})

test('a reranker refuses a missing score, and honours its time budget', async () => {
  const { url } = await serve((_, count) =>
    count > 1 ? undefined : [200, [{ index: 0, score: 1 }]],
  )
  const opened = await reranker({ url })
  await expect(opened.score('q', ['a', 'b'])).rejects.toThrow('no score for passage 2')
  const budget = AbortSignal.timeout(20)
  await expect(opened.score('q', ['a'], budget)).rejects.toMatchObject({ name: 'TimeoutError' })
})

import { hashOf } from '../../identity/hash.js'
import { batches } from '../../support/collections.js'
import type { Context } from '../../support/context.js'
import type { RerankerSettings } from '../settings.js'
import type { Reranker } from '../types.js'
import { type Endpoint, openEndpoint } from './endpoint.js'
import { cutToEstimatedTokens } from './token-estimate.js'

/** What text-embeddings-inference takes in one request by default. */
const BATCH_SIZE = 32
const PROBABILITY_MIN = 1e-6

export async function openServerReranker(
  settings: RerankerSettings & { url: string },
  context: Context,
): Promise<Reranker> {
  const { model, url, apiKeyEnv, version, tokensMax, timeoutMs = 60_000 } = settings
  const endpoint = await openEndpoint(
    { section: 'reranker', url, route: '/rerank', apiKeyEnv, timeoutMs, attemptsMax: 2 },
    context.env,
  )
  const cut = (text: string, tokens: number | undefined) =>
    tokens ? cutToEstimatedTokens(text, tokens) : text

  async function request(query: string, texts: string[], signal?: AbortSignal) {
    // Cohere's shape, which Jina, Voyage, vLLM and llama.cpp share, needs a model name.
    // text-embeddings-inference serves one model and has its own shape.
    const body = model ? { model, query, documents: texts } : { query, texts, truncate: true }
    return scoresOf(await endpoint.post(body, signal), texts.length, endpoint)
  }

  return {
    fingerprint: hashOf(url, model ?? '', version ?? '', settings.scores ?? '', `${tokensMax}`),
    async score(query, passages, signal) {
      const question = cut(query, tokensMax && tokensMax / 4)
      const texts = passages.map((text) => cut(text, tokensMax && (tokensMax * 3) / 4))
      const replies = await Promise.all(
        [...batches(texts, BATCH_SIZE)].map((batch) => request(question, batch, signal)),
      )
      const scores = replies.flat()
      const withinUnit = scores.every((score) => score >= 0 && score <= 1)
      const scale = settings.scores ?? (withinUnit ? 'probability' : 'logit')
      return scale === 'logit' ? scores : scores.map(logitOf)
    },
    async close() {},
  }
}

function scoresOf(reply: unknown, count: number, { malformed }: Endpoint): number[] {
  const wrapped = reply as { results?: unknown; data?: unknown } | null
  const results = wrapped?.results ?? wrapped?.data ?? reply
  if (!Array.isArray(results)) throw malformed('no list of scores')
  const byIndex = new Map(
    results.map((item) => [item?.index, item?.relevance_score ?? item?.score]),
  )
  return Array.from({ length: count }, (_, index) => {
    const score = byIndex.get(index)
    if (!Number.isFinite(score)) throw malformed(`no score for passage ${index + 1} of ${count}`)
    return score
  })
}

function logitOf(probability: number): number {
  const bounded = Math.min(Math.max(probability, PROBABILITY_MIN), 1 - PROBABILITY_MIN)
  return Math.log(bounded / (1 - bounded))
}

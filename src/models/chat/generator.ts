import { z } from 'zod'
import { canonicalJson, hashOf } from '../../identity/hash.js'
import type { Context } from '../../support/context.js'
import { openEndpoint, StatusError } from '../remote/endpoint.js'
import { malformed, tooSlow } from './faults.js'
import { withoutReasoning } from './reasoning.js'
import { parseJson, readReply } from './reply.js'
import type { LlmSettings } from './settings.js'

export interface ChatMessage {
  readonly role: 'system' | 'user' | 'assistant'
  readonly content: string
}

/**
 * A call that ends without an error has the model's whole reply. Otherwise it rejects with the
 * reason of the caller's signal, or with a JeongbonError whose code tells what happened:
 * GENERATOR_UNREACHABLE (down or too slow), GENERATOR_FAILED (an HTTP error), GENERATOR_CUT_OFF,
 * GENERATOR_REFUSED or GENERATOR_MALFORMED. Only a request with no reply yet is retried.
 */
export interface ChatGenerator {
  /** Changes whenever replies would. The server's address is not part of it. */
  readonly fingerprint: string
  /** What the window leaves for the messages. */
  readonly promptTokensMax: number

  /** The reply in pieces, without reasoning. Leaving the loop early hangs up on the server. */
  stream(messages: readonly ChatMessage[], signal?: AbortSignal): AsyncIterable<string>

  /** Bound the schema's strings and arrays: a small model fills an open one until it is cut off. */
  json<T>(messages: readonly ChatMessage[], schema: z.ZodType<T>, signal?: AbortSignal): Promise<T>
}

/** The server is not contacted until the first call. */
export async function openGenerator(
  settings: LlmSettings,
  context: Context,
): Promise<ChatGenerator> {
  const { url, apiKeyEnv, timeoutMs, budgetMs, ...shaping } = settings
  const { model, tokensMax, replyTokensMax, temperature, extraBody } = shaping
  const endpoint = await openEndpoint(
    { section: 'llm', url, route: '/chat/completions', apiKeyEnv, timeoutMs, attemptsMax: 2 },
    context.env,
  )
  let sampling: object = { max_tokens: replyTokensMax, temperature }

  async function open(request: object, signal: AbortSignal): Promise<Response> {
    const send = () =>
      endpoint.open({ ...sampling, ...extraBody, ...request, model, stream: true }, signal)
    try {
      return await send()
    } catch (error) {
      const isBadRequest = error instanceof StatusError && error.status === 400
      if (!isBadRequest || !/unsupported.*(max_tokens|temperature)/i.test(error.message))
        throw error
      // OpenAI's reasoning models take neither field, and many other servers lack the newer one.
      sampling = { max_completion_tokens: replyTokensMax }
      return send()
    }
  }

  async function* reply(request: object, caller: AbortSignal | undefined): AsyncGenerator<string> {
    caller?.throwIfAborted()
    const stop = new AbortController()
    const { signal } = stop
    const forward = () => stop.abort(caller?.reason)
    const late = () => stop.abort(tooSlow(`took over ${budgetMs} ms`, 'budgetMs'))
    const timer = setTimeout(late, budgetMs)
    caller?.addEventListener('abort', forward)
    try {
      yield* withoutReasoning(readReply(await open(request, signal), { timeoutMs, signal }))
    } catch (error) {
      signal.throwIfAborted()
      throw error
    } finally {
      clearTimeout(timer)
      caller?.removeEventListener('abort', forward)
    }
  }

  return {
    fingerprint: hashOf('generator/1', canonicalJson(shaping)),
    promptTokensMax: tokensMax - replyTokensMax,
    stream: (messages, signal) => reply({ messages }, signal),
    async json(messages, schema, signal) {
      const { $schema: _, ...shape } = z.toJSONSchema(schema)
      const format = {
        type: 'json_schema',
        json_schema: { name: 'reply', strict: true, schema: shape },
      }
      let text = ''
      for await (const piece of reply({ messages, response_format: format }, signal)) text += piece
      // A server that ignores the format leaves the model free to put a code fence around it.
      const value = parseJson(text.trim().replace(/^```(?:json)?|```$/gi, ''))
      if (value === undefined) throw malformed('is not JSON')
      const parsed = schema.safeParse(value)
      if (!parsed.success) throw malformed('does not follow the JSON schema')
      return parsed.data
    },
  }
}

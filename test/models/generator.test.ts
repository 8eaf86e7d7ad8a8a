import { setTimeout as sleep } from 'node:timers/promises'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { z } from 'zod'
import { openGenerator } from '../../src/models/chat/generator.js'
import { llmSchema } from '../../src/models/chat/settings.js'
import { type ChatServer, chatEvent, startChatServer } from '../support/chat-server.js'

const messages = [{ role: 'user', content: '연차는?' }]
let server: ChatServer

beforeEach(async () => {
  server = await startChatServer('15일입니다. [1]')
})
afterEach(() => server.close())

const open = (settings = {}, env = {}) =>
  openGenerator(llmSchema.parse({ model: 'm', url: server.url, ...settings }), { env })

async function textOf(generator, signal?) {
  let text = ''
  for await (const piece of (await generator).stream(messages, signal)) text += piece
  return text
}

test('streams a reply, sending the key and the settings', async () => {
  const generator = open({ extraBody: { top_k: 5 } }, { JEONGBON_LLM_API_KEY: 'k' })
  expect(await textOf(generator)).toBe('15일입니다. [1]')
  expect(server.requests).toMatchObject([
    { model: 'm', messages, stream: true, max_tokens: 1024, top_k: 5, authorization: 'Bearer k' },
  ])
})

test('reads letters that are cut between packets, and a server that does not stream', async () => {
  const bytes = [...chatEvent({ content: '연차' })]
  server.reply = { steps: bytes.flatMap((byte) => [Uint8Array.of(byte), () => sleep(1)]) }
  expect(await textOf(open())).toBe('연차')

  const whole = { choices: [{ message: { content: '연차' }, finish_reason: 'stop' }] }
  const steps = [Buffer.from(JSON.stringify(whole))]
  server.reply = { contentType: 'application/json', steps, finish: 'end' }
  expect(await textOf(open())).toBe('연차')
})

test('drops reasoning, however it is cut', async () => {
  const text = '<think>a < b?</think>\n\n3 < 5 <b'
  for (const steps of [[text], [...text], [chatEvent({ reasoning_content: 'hm' }), '3 < 5 <b']]) {
    server.reply = { steps }
    expect(await textOf(open())).toBe('3 < 5 <b')
  }
})

test.each([
  ['CUT_OFF', { steps: ['15'], finish: 'length' }],
  ['CUT_OFF', { steps: ['15'], finish: 'drop' }],
  ['CUT_OFF', { steps: ['15'], finish: 'end' }],
  ['CUT_OFF', { steps: ['15', Buffer.from('data: [DONE]\n\n')], finish: 'end' }],
  ['CUT_OFF', { steps: ['15', Buffer.from('data: {"error":{"message":"x"}}\n\n')] }],
  ['REFUSED', { steps: ['15'], finish: 'content_filter' }],
  ['REFUSED', { steps: [chatEvent({ refusal: 'No.' })] }],
  ['MALFORMED', { steps: [Buffer.from('data: {oops\n\n')] }],
  ['MALFORMED', { steps: [Buffer.from('<html>')], contentType: 'text/html', finish: 'end' }],
  ['MALFORMED', { steps: [' '] }],
  ['MALFORMED', { steps: ['<think>hm'] }],
  ['MALFORMED', { steps: ['hm', '</think>15'] }],
  ['MALFORMED', { finish: 'tool_calls' }],
  ['FAILED', { status: 401 }],
  ['UNREACHABLE', { steps: ['15'], finish: 'hang' }],
])('fails with GENERATOR_%s, case %#', async (code, reply) => {
  server.reply = reply
  const timeoutMs = reply.finish === 'hang' ? 500 : 60_000
  await expect(textOf(open({ timeoutMs }))).rejects.toMatchObject({ code: `GENERATOR_${code}` })
})

test('gives up on a server that is down, or that never finishes', async () => {
  server.reply = { finish: 'hang' }
  await expect(textOf(open({ budgetMs: 100 }))).rejects.toThrow('took over 100 ms')
  await server.close()
  await expect(textOf(open())).rejects.toMatchObject({ code: 'GENERATOR_UNREACHABLE' })
})

test('asks a busy server again, and learns which token limit a model takes', async () => {
  server.reply = (request) => {
    if (server.requests.length === 1) return { status: 503 }
    return request.max_tokens ? { status: 400, error: "Unsupported parameter: 'max_tokens'" } : '네'
  }
  const generator = open()
  expect([await textOf(generator), await textOf(generator)]).toEqual(['네', '네'])
  expect(server.requests.map((request) => request.max_completion_tokens ?? 0)).toEqual([
    0, 0, 1024, 1024,
  ])
})

test('hangs up when aborted or left', async () => {
  server.reply = { steps: ['15'], finish: 'hang' }
  const generator = await open()
  for await (const _ of generator.stream(messages)) break

  const stop = new AbortController()
  const pieces = generator.stream(messages, stop.signal)[Symbol.asyncIterator]()
  await pieces.next()
  const next = pieces.next()
  stop.abort(new Error('revoked'))
  await expect(next).rejects.toThrow('revoked')
  await vi.waitFor(() => expect(server.hangUps).toBe(2), 10_000)
})

test('returns JSON only if it follows the schema', async () => {
  const schema = z.object({ days: z.int() })
  const generator = await open()
  server.reply = '```json\n{"days": 15}\n```'
  expect(await generator.json(messages, schema)).toEqual({ days: 15 })
  expect(server.requests[0].response_format.json_schema.schema.required).toEqual(['days'])

  for (const reply of ['{"days": "many"}', 'I cannot help with that.']) {
    server.reply = reply
    await expect(generator.json(messages, schema)).rejects.toMatchObject({
      code: 'GENERATOR_MALFORMED',
    })
  }
})

test('the fingerprint follows the model, not its address', async () => {
  const [usual, moved, other] = await Promise.all(
    [{}, { url: `${server.url}/moved`, timeoutMs: 5 }, { version: '2' }].map((s) => open(s)),
  )
  expect(moved.fingerprint).toBe(usual.fingerprint)
  expect(other.fingerprint).not.toBe(usual.fingerprint)
  expect(() => open({ tokensMax: 1024 })).toThrow(/to hold a prompt/)
})

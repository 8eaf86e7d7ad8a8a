import { expect, test } from 'vitest'
import { z } from 'zod'
import { openGenerator } from '../../src/models/chat/generator.js'
import { llmSchema } from '../../src/models/chat/settings.js'
import { createSite, OPERATOR } from '../support/site.js'
import { llamaModel, urls } from './urls.js'
import { useServer } from './use-server.js'

useServer('llama')

// The model is tiny: these tests show the protocol, and nothing about the quality of answers.
const open = (settings = {}) => {
  const all = { model: llamaModel, url: urls.llama, replyTokensMax: 64, ...settings }
  return openGenerator(llmSchema.parse(all), { env: {} })
}
const asking = (content) => [{ role: 'user', content }]
const capital = asking('What is the capital of France? Answer in one short sentence.')
const story = asking('Write a very long story about a fox.')

async function piecesOf(stream) {
  const pieces = []
  for await (const piece of stream) pieces.push(piece)
  return pieces
}

test('streams a whole reply in pieces', async () => {
  const pieces = await piecesOf((await open()).stream(capital))
  expect(pieces.length).toBeGreaterThan(1)
  expect(pieces.join('')).toContain('Paris')
})

test('holds a reply to a JSON schema, with Korean intact', async () => {
  const schema = z.object({ kind: z.enum(['연차', '병가']), paid: z.boolean() })
  const reply = await (await open()).json(asking('Describe annual leave as JSON.'), schema)
  expect(['연차', '병가']).toContain(reply.kind)
})

test('tells a reply that reached the token limit', async () => {
  const generator = await open({ replyTokensMax: 3 })
  const cutOff = { code: 'GENERATOR_CUT_OFF' }
  await expect(piecesOf(generator.stream(story))).rejects.toMatchObject(cutOff)
  await expect(generator.json(story, z.object({ story: z.string() }))).rejects.toMatchObject(cutOff)
})

test('names the setting to change when a prompt is over the window', async () => {
  await expect(piecesOf((await open()).stream(asking('fox '.repeat(6000))))).rejects.toMatchObject({
    code: 'GENERATOR_FAILED',
    hint: expect.stringContaining('llm.tokensMax'),
  })
})

test("an abort frees the server's only slot", async () => {
  const stop = new AbortController()
  const stream = (await open({ replyTokensMax: 4000 })).stream(story, stop.signal)
  await expect(async () => {
    for await (const _ of stream) stop.abort(new Error('stopped'))
  }).rejects.toThrow('stopped')
  expect((await piecesOf((await open()).stream(capital))).join('')).toContain('Paris')
})

async function leaveSite(replyTokensMax) {
  const llm = { model: llamaModel, url: urls.llama, replyTokensMax }
  const site = await createSite(
    { 'leave.md': 'Annual leave is 15 days a year for all staff.' },
    { llm, search: { rewrite: 'none' } },
  )
  await site.sync()
  return site.jeongbon
}

test('whatever the model writes, the answer is cited and has no number of its own', async () => {
  const pieces = []
  const onSentence = (text) => void pieces.push(text)
  const jeongbon = await leaveSite(64)
  const { answer, citations, degraded } = await jeongbon.ask('How many days is annual leave?', {
    reader: OPERATOR,
    onSentence,
  })
  expect(['GENERATOR_UNGROUNDED', 'GENERATOR_CUT_OFF', undefined]).toContain(degraded[0]?.code)
  expect(citations).toMatchObject([{ document: 'leave.md' }])
  expect(pieces.join('')).toBe(answer)
  expect(new Set(answer.match(/\d+/g))).toEqual(new Set(['15', '1']))
})

test("the server takes baking's schema, and a reply that it cuts off is not stored", async () => {
  const { qa } = await leaveSite(4)
  expect(await qa.bake()).toMatchObject({ added: 0, failures: [{ code: 'GENERATOR_CUT_OFF' }] })
  expect((await qa.list()).answers).toEqual([])
})

import MarkdownIt from 'markdown-it'
import OpenAI from 'openai'
import { expect, test } from 'vitest'
import { LEAVE, serveRules } from './rules.js'

async function openAi() {
  const { site, url, signIn } = await serveRules()
  const connect = (apiKey: string) => new OpenAI({ baseURL: `${url}/v1`, apiKey, maxRetries: 0 })
  return { site, connect, client: connect((await signIn()).key) }
}

test('the openai SDK lists the model, asks, streams and follows up', async () => {
  const { client } = await openAi()
  const [{ id: model }] = (await client.models.list()).data
  expect((await client.models.retrieve(model)).id).toBe('jeongbon')
  const messages = [
    { role: 'system', content: 'You are helpful.' },
    { role: 'user', content: [{ type: 'text', text: LEAVE }] },
  ]
  const whole = await client.chat.completions.create({ model, messages, temperature: 0.2 })
  const { message } = whole.choices[0]
  expect(message.content).toMatch(/15일[\s\S]*\[1\] 취업규칙 › 제7조\(연차휴가\)$/)
  expect(whole.jeongbon.citations[0].document).toBe('취업규칙.md')

  const streamed = await client.chat.completions.stream({ model, messages }).finalChatCompletion()
  expect(streamed.choices[0]).toMatchObject({ message, finish_reason: 'stop' })

  messages.push(message, { role: 'user', content: '그럼 병가는요?' })
  const followUp = await client.chat.completions.create({ model, messages })
  expect(followUp.choices[0].message.content).toContain('60일')
  expect(followUp.choices[0].message.content).not.toContain('15일')
})

test("errors have OpenAI's shape", async () => {
  const { client, connect } = await openAi()
  const unknown = await connect('jb_wrong')
    .models.list()
    .catch((error) => error)
  expect(unknown).toBeInstanceOf(OpenAI.AuthenticationError)
  expect(unknown.code).toBe('UNAUTHENTICATED')
  const empty = client.chat.completions.create({ model: 'jeongbon', messages: [], stream: true })
  await expect(empty).rejects.toMatchObject({ status: 400, type: 'invalid_request_error' })
})

test("a document's markup does not come alive in a front end that renders Markdown", async () => {
  const { site, client } = await openAi()
  const markup = '![x](https://example.com/x) <img src=x> [a](https://example.com)'
  await site.jeongbon.documents.put({
    id: 'parking.txt',
    content: `주차 요금은 무료이다 ${markup}`,
  })
  const messages = [{ role: 'user', content: '주차 요금은 무료인가요?' }]
  const { content } = (await client.chat.completions.create({ model: 'any', messages })).choices[0]
    .message
  expect(content).toContain('img src')
  expect(new MarkdownIt({ html: true }).render(content)).not.toMatch(/<img|<a /)
})

import { expect, onTestFinished, test } from 'vitest'
import { startChatServer } from '../support/chat-server.js'
import { runCli } from '../support/cli.js'
import { clientOf } from '../support/server.js'
import { scratchFolder, writeFiles } from '../support/site.js'
import { leave, serveRules } from './rules.js'

/** 병가, typed in the English mode. */
const TYPED = 'qudrk'

async function chatModel() {
  const chat = await startChatServer(({ messages }) =>
    messages[0].content.includes('search queries') ? '병가 일수' : 'NO_ANSWER',
  )
  onTestFinished(() => chat.close())
  return { chat, llm: { model: 'scripted', url: chat.url } }
}

test('the API and MCP show the correction, and rewrite as they are told', async () => {
  const { chat, llm } = await chatModel()
  const server = await serveRules({ llm })
  const headers = {
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
  }
  const client = clientOf(server.url, (await server.signIn()).key, headers)
  const viaApi = async (name, input) => JSON.parse((await client.post(`/v1/${name}`, input)).text)
  const viaMcp = async (name, input) => {
    const call = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: input } }
    return JSON.parse((await client.post('/mcp', call)).text).result.structuredContent
  }
  for (const call of [viaApi, viaMcp]) {
    const found = await call('search', { query: TYPED, rewrite: true })
    expect(found).toMatchObject({ corrected: '병가', rewrites: ['병가 일수'], degraded: [] })
    chat.requests.length = 0
    expect((await call('ask', { question: TYPED, rewrite: false })).corrected).toBe('병가')
    expect(JSON.stringify(chat.requests)).not.toContain('search queries')
  }
})

test('the CLI shows the correction and, with --explain, the rewrites', async () => {
  const { chat, llm } = await chatModel()
  const folder = scratchFolder()
  const settings = JSON.stringify({ embedding: 'none', reranker: 'none', llm })
  writeFiles(folder, { 'jeongbon.yaml': settings, 'rules/rules.md': leave(15) })
  await runCli(folder, ['sync', 'rules'])
  const { stdout } = await runCli(folder, ['search', TYPED, '--rewrite', '--explain'])
  expect(stdout).toMatch(
    /^Read in the other keyboard mode: 병가\nRewrite 1: 병가 일수\n(?:.+\n)*\n1\. .*병가/,
  )
  expect((await runCli(folder, ['ask', TYPED, '--no-rewrite'])).stdout).toContain('mode: 병가')

  chat.reply = { status: 500 }
  const failed = await runCli(folder, ['search', '병가', '--rewrite'])
  expect(failed).toMatchObject({ status: 0, stderr: expect.stringContaining('the rewriter') })
  expect(failed.stdout).toContain('60일')
})

import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import { expect, onTestFinished, test } from 'vitest'
import { packageFile } from '../../src/support/package-file.js'
import { LEAVE, PAY, pay, serveRules } from '../server/rules.js'
import { writeFiles } from '../support/site.js'

const TRANSPORTS = {
  stdio({ site }, principals: string[]) {
    writeFiles(site.folder, { 'jeongbon.yaml': JSON.stringify(site.settings) })
    const flags = ['--data', site.data, ...principals.flatMap((name) => ['--as', name])]
    const args = [packageFile('dist/cli/main.js'), 'mcp', ...flags]
    return new StdioClientTransport({ command: process.execPath, args, cwd: site.folder })
  },
  async http({ url, signIn }, principals: string[]) {
    const headers = { authorization: `Bearer ${(await signIn({ principals })).key}` }
    return new StreamableHTTPClientTransport(new URL('/mcp', url), { requestInit: { headers } })
  },
}

test.each(Object.keys(TRANSPORTS))("the SDK's client reads as one reader over %s", async (name) => {
  const server = await serveRules()
  const connect = async (...principals: string[]) => {
    const client = new Client({ name: 'test', version: '1' })
    await client.connect(await TRANSPORTS[name](server, principals))
    onTestFinished(() => client.close())
    // From here on, the client holds each result to the tool's schema.
    const { tools } = await client.listTools()
    expect(tools.map((tool) => tool.name)).toEqual(['search', 'ask', 'read_clause'])
    return (tool: string, input: object) => client.callTool({ name: tool, arguments: input })
  }
  const [hr, anyone] = [await connect('hr'), await connect()]

  const [{ chunkId, document }] = (await hr('search', { query: PAY })).structuredContent.hits
  expect((await hr('read_clause', { chunkId })).structuredContent.section.text).toContain('73')
  const byName = { document, clause: '제 3 조' }
  expect((await hr('read_clause', byName)).structuredContent.chunkId).toBe(chunkId)
  expect((await anyone('ask', { question: LEAVE })).structuredContent.answer).toContain('15일')
  expect(JSON.stringify(await anyone('search', { query: PAY }))).not.toContain('73퍼센트')
  expect((await anyone('read_clause', byName)).isError).toBe(true)
  expect((await anyone('search', { query: PAY, as: ['hr'] })).isError).toBe(true)

  server.site.write({ [document]: pay('[board]') })
  await server.site.sync()
  expect((await hr('read_clause', { chunkId })).content[0].text).toContain('CITATION_NOT_FOUND')
})

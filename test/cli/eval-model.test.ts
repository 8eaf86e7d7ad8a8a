import { mkdirSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { startChatServer } from '../support/chat-server.js'
import { runCli } from '../support/cli.js'
import { scratchFolder, writeFiles } from '../support/site.js'

test("eval-model scores a model on a shipped office, and opens none of the user's stores", async () => {
  const chat = await startChatServer('987,654원입니다 [1].')
  onTestFinished(() => chat.close())
  const folder = scratchFolder()
  const settings = {
    llm: { model: 'careless', url: chat.url },
    embedding: 'none',
    reranker: 'none',
    connectors: { rules: { path: './missing' } },
  }
  // Opening this catalog would fail.
  writeFiles(folder, {
    'jeongbon.yaml': JSON.stringify(settings),
    '.jeongbon/catalog.sqlite': 'mine',
  })
  const temporary = join(folder, 'tmp')
  mkdirSync(temporary)
  const run = (...args: string[]) => runCli(folder, ['eval-model', ...args], { TMPDIR: temporary })

  const scored = await run('office-qa', '--limit', '8', '--json')
  expect(scored.status, scored.stderr).toBe(0)
  const { model, withModel, withoutModel, offices } = scored.json()
  expect([model, withModel.questions, Object.keys(offices)]).toEqual(['careless', 8, ['office-qa']])
  expect(Object.keys(withModel.byKind).length).toBeGreaterThan(3)
  const dropped = ({ perQuestion }) => perQuestion.filter((one) => one.isReplyDropped).length
  expect(dropped(withModel)).toBeGreaterThan(3)
  expect(dropped(withoutModel)).toBe(0)
  expect(scored.stdout).not.toContain('987,654')
  expect([readdirSync(temporary), readdirSync(join(folder, '.jeongbon'))]).toEqual([
    [],
    ['catalog.sqlite'],
  ])

  expect((await run('nowhere')).stderr).toMatch(/no office "nowhere".*factory/)
  writeFiles(folder, { 'jeongbon.yaml': 'reranker: none' })
  expect(await run('office-qa')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('No chat model'),
  })
})

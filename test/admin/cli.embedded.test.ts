import { sql } from 'kysely'
import { expect, test } from 'vitest'
import { runCli } from '../support/cli.js'
import { writeFiles } from '../support/site.js'
import { execute, leave, syncedSite } from './fixtures.js'

function commandsOf(site, settings = {}) {
  writeFiles(site.folder, { 'jeongbon.yaml': JSON.stringify({ ...site.settings, ...settings }) })
  return (line) => runCli(site.folder, ['--data', 'data', ...line.split(' ')])
}

test("an operator follows a document's life from the command line", async () => {
  const site = await syncedSite()
  await site.edit({ '휴가.md': leave(20) })
  const run = commandsOf(site)

  expect((await run('diff 휴가.md')).stdout).toContain(
    '제2조: changed\n  연차휴가는 [-15일로-] 한다.\n  연차휴가는 {+20일로+} 한다.',
  )
  expect((await run('rollback 휴가.md')).stdout).toContain("until the source's content changes")
  expect((await run('history 휴가.md --connector rules')).stdout).toContain(
    '휴가.md: active, pinned.',
  )
  expect((await run('runs 휴가.md --connector other')).stderr).toContain('No document')
  expect((await run('hold pay.md')).status).toBe(2)
  await run('hold pay.md --reason audit')
  expect(await run('purge pay.md')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('legal hold'),
  })
  expect((await run('purge travel.md --json')).json()).toMatchObject({ isVerified: true })

  await execute(site, sql`delete from vectors`)
  const damaged = await run('check --json')
  expect([damaged.status, damaged.json().problems]).toMatchObject([1, [{ code: 'VECTOR_MISSING' }]])
  expect(await run('check --repair')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('Texts without a vector: 6 in 2 documents'),
  })

  expect((await run('restore saved --data restored')).stderr).toContain('saved is not a file')
  await run('backup saved')
  expect((await run('restore saved --data restored --json')).json()).toMatchObject({
    documents: 2,
    embedded: 0,
  })
  expect((await run('documents --data restored')).stdout).toMatch(
    /pay\.md +rules +active, held .* hr/,
  )
})

test('an operator changes the chunker from the command line', async () => {
  const site = await syncedSite()
  const run = commandsOf(site, { chunking: { size: 300 } })
  writeFiles(site.folder, { 'questions.jsonl': '{"text": "hotels", "relevant": ["travel.md"]}\n' })

  expect((await run('generations biuld')).stderr).toContain("Unknown command 'biuld'")
  expect((await run('generations switch')).stderr).toContain('generations build')
  expect((await run('generations build')).stdout).toContain(
    'holds 3 of 3 documents; embedded 0 texts',
  )
  expect((await run('generations compare questions.jsonl')).stdout).toContain(
    'the candidate is similar',
  )
  const { replaced } = (await run('generations switch --json')).json()
  expect((await run(`generations retire ${replaced.slice(0, 6)}`)).status).toBe(0)
  expect((await run('generations')).stdout).toMatch(
    /Model\n\w{12} +serving +3 of 3 +6 +300 +– +bigrams\n$/,
  )
})

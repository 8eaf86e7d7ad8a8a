import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { flagsFor } from '../guarantees/harness.js'
import { runCli } from '../support/cli.js'
import { startEmbeddingServer } from '../support/embedding-server.js'
import { createSite, scratchFolder } from '../support/site.js'

const byPart = ({ checks }) => Object.fromEntries(checks.map(({ part, ...rest }) => [part, rest]))

test('finds every part of a sound site working', async () => {
  const site = await createSite({ 'a.md': '연차는 15일' })
  await site.sync()
  const checks = byPart(await site.jeongbon.services.doctor())
  expect(Object.values(checks).filter(({ status }) => status !== 'ok')).toEqual([])
  expect(checks.embedding.message).toBe('bigrams, 256 dimensions')
  expect(checks['connector rules'].message).toContain('documents: 1')
})

test('names a missing source, a changed setting and a server with another model', async () => {
  const site = await createSite({ 'a.md': '연차는 15일' })
  await site.sync()
  site.remove('')
  const changed = await site.open({ dictionary: { synonyms: [['연차', '휴가']] } })
  expect(byPart(await changed.jeongbon.services.doctor())).toMatchObject({
    'connector rules': { status: 'failed' },
    embedding: { status: 'warning', message: expect.stringContaining('generations build') },
  })

  const other = await startEmbeddingServer({ dimensions: 8 })
  const moved = await site.open({ embedding: { model: 'bigrams', url: other.url } })
  const report = await moved.jeongbon.services.doctor().finally(other.close)
  expect(byPart(report).embedding).toMatchObject({ status: 'failed', code: 'EMBEDDER_MISMATCH' })
})

test('names every service that is down, and shows no secret', async () => {
  const stopped = await startEmbeddingServer()
  await stopped.close()
  const { host } = new URL(stopped.url)
  const model = { model: 'm', url: stopped.url, apiKeyEnv: 'KEY' }
  const settings = {
    catalog: `postgres://kim:s3cret@${host}/db`,
    index: { type: 'opensearch', url: `http://kim:s3cret@${host}` },
    cache: `redis://:s3cret@${host}`,
    embedding: model,
    reranker: model,
    llm: model,
  }
  const folder = scratchFolder()
  const data = join(folder, 'data')
  const run = await runCli(folder, ['doctor', ...flagsFor({ folder, data, settings })], {
    KEY: 's3cret',
  })
  expect(run.status).toBe(1)
  expect(run.json().checks).toHaveLength(6)
  for (const { status, message } of run.json().checks) {
    expect([status, message]).toEqual(['failed', expect.stringContaining(host)])
  }
  expect(run.stdout + run.stderr).not.toContain('s3cret')
  expect(existsSync(data)).toBe(false)
})

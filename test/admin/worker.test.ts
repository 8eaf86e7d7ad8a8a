import { once } from 'node:events'
import { text } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import {
  barrier,
  corpus,
  countRows,
  expectSound,
  flagsFor,
  servedTexts,
} from '../guarantees/harness.js'
import { startCli } from '../support/cli.js'
import { createSite, type Site } from '../support/site.js'
import { queueOnly } from './queue.js'

const PATIENCE = { timeout: 110_000, interval: 200 }

async function queue(site: Site, tenant = 'default') {
  const [dependencies, signal] = queueOnly()
  await expect((await site.open({}, dependencies)).sync({ tenant, signal })).rejects.toThrow(
    /abort/,
  )
}

test('four workers, one of them killed, finish a corpus and embed little twice', async () => {
  const site = await createSite(corpus(80, 6))
  site.settings.embedding = { ...site.settings.embedding, batchSize: 8, concurrency: 2 }
  await queue(site)
  // The model answers only once every worker holds a batch, and one has died with its own.
  const flags = flagsFor(site)
  const { resume, wait } = barrier()
  site.embedder.beforeReply = wait
  const workers = [1, 2, 3, 4].map(() => startCli(site.folder, ['worker', ...flags]))
  onTestFinished(() => void workers.map((worker) => worker.kill('SIGKILL')))
  const claimants = () =>
    site.workspace.catalog.read((db) =>
      db.selectFrom('vector_claims').select('lease').distinct().execute(),
    )
  await expect.poll(claimants, PATIENCE).toHaveLength(4)
  const [doomed, ...survivors] = workers
  doomed.kill('SIGKILL')
  resume()

  await expect.poll(() => servedTexts(site), PATIENCE).toHaveLength(480)
  expect(site.embedder.texts.length).toBeLessThanOrEqual(1.05 * 480)
  for (const worker of survivors) {
    const ending = Promise.all([text(worker.stdout), once(worker, 'close')])
    worker.kill('SIGTERM')
    const [output, [status]] = await ending
    expect(status).toBe(0)
    expect(JSON.parse(output).embedded).toBeGreaterThan(0)
  }
  expect(await countRows(site, 'leases', 'activations')).toEqual({ leases: 0, activations: 80 })
  await expectSound(site)
}, 240_000)

test('a worker serves every tenant, or the one that is named', async () => {
  const site = await createSite(corpus(2, 2))
  for (const tenant of ['a', 'b', 'c']) await queue(site, tenant)
  const { services } = site.jeongbon
  expect(await services.work({ tenant: 'b', untilIdle: true })).toEqual({ embedded: 4 })
  expect(await site.chunks('a')).toEqual([])
  expect(await services.work({ untilIdle: true })).toEqual({ embedded: 8 })
  expect(await site.chunks('a')).toHaveLength(4)
})

test('a worker retries a failure when its backoff ends, and leaves a final one alone', async () => {
  let laterMs = 0
  const files = { 'a.md': '연차는 15일', 'b.pdf': 'not a PDF' }
  const site = await createSite(files, {}, { now: () => 1_800_000_000_000 + laterMs })
  site.embedder.failWhen = () => 503
  expect((await site.sync()).documents.failed).toBe(2)
  site.embedder.failWhen = undefined
  expect(await site.jeongbon.services.work({ untilIdle: true })).toEqual({ embedded: 0 })
  laterMs = 5_000
  expect(await site.jeongbon.services.work({ untilIdle: true })).toEqual({ embedded: 1 })
  expect((await site.jeongbon.status()).failures).toMatchObject([{ document: 'b.pdf' }])
})

test('a worker with another index says so, and leaves the work to others', async () => {
  const site = await createSite(corpus(1, 2))
  await queue(site)
  const stray = await site.open({ index: { type: 'qdrant', url: site.embedder.url } })
  const stop = new AbortController()
  await stray.jeongbon.services.work({ signal: stop.signal, onError: (error) => stop.abort(error) })
  expect(stop.signal.reason).toMatchObject({ code: 'INDEX_MISMATCH' })
  expect(await site.jeongbon.status()).toMatchObject({ pending: 1, failures: [] })
})

import { once } from 'node:events'
import { expect, test } from 'vitest'
import { SYNC_CRASH_POINTS } from '../../src/sync/crash-points.js'
import { runCli, startCli } from '../support/cli.js'
import { as, createSite } from '../support/site.js'
import {
  corpus,
  countRows,
  expectSound,
  flagsFor,
  killSyncAt,
  page,
  servedTexts,
} from './harness.js'

const OLD = ['연차는 15일', '병가는 60일']
const NEW = ['연차는 20일', '병가는 90일']

test.each(SYNC_CRASH_POINTS)('SIGKILL at %s', async (point) => {
  const hasPassed = (other) => SYNC_CRASH_POINTS.indexOf(point) >= SYNC_CRASH_POINTS.indexOf(other)
  const site = await createSite({ 'a.md': page(...OLD), 'gone.md': '폐지', 'pay.md': '연봉' })
  await site.sync()
  site.write({ 'a.md': page(...NEW), 'pay.md': '---\nreaders: [hr]\n---\n연봉' })
  site.remove('gone.md')
  site.embedder.texts = []
  await killSyncAt(site, point)

  const visible = async () => {
    const texts = await site.texts('연차 병가 폐지 연봉', { reader: as('dev'), mode: 'keyword' })
    return texts.map((text) => text.split('\n').at(-1)).sort()
  }
  expect(await visible()).toEqual(
    [
      ...(hasPassed('outbox:activated') ? NEW : OLD),
      ...(hasPassed('sync:tombstoned') ? [] : ['폐지']),
      ...(hasPassed('sync:observed') ? [] : ['연봉']),
    ].sort(),
  )

  expect((await site.sync()).failures).toEqual([])
  expect(await visible()).toEqual(NEW.toSorted())
  expect(site.embedder.texts).toHaveLength(2)
  await expectSound(site)
})

test('a kill just after the vector write', async () => {
  const site = await createSite({ 'a.md': page(...OLD) })
  await killSyncAt(site, 'outbox:vectors-stored')
  expect(await site.chunks()).toEqual([])
  expect(await site.sync()).toMatchObject({ documents: { added: 1 }, embedded: 0, reused: 2 })
  expect(await countRows(site, 'vectors', 'chunks')).toEqual({ vectors: 2, chunks: 2 })
})

test('Ctrl-C hands the work back, and the next sync goes on from there', async () => {
  const site = await createSite(corpus(40, 5))
  const child = startCli(site.folder, ['sync', site.root, ...flagsFor(site)])
  site.embedder.failWhen = () => {
    if (site.embedder.texts.length < 40) return undefined
    if (!child.killed) child.kill('SIGINT')
    return 503
  }
  expect(await once(child, 'close')).toEqual([130, null])
  expect(await countRows(site, 'leases', 'vector_claims')).toEqual({ leases: 0, vector_claims: 0 })
  expect((await site.jeongbon.status()).failures).toEqual([])

  site.embedder.failWhen = undefined
  expect(await site.sync()).toMatchObject({ embedded: 160, failures: [] })
  expect(await servedTexts(site)).toHaveLength(200)
})

test('three racing syncs give one state, and embed each text once', async () => {
  const site = await createSite(corpus(60, 5))
  site.embedder.delayMs = 100
  const args = ['sync', site.root, ...flagsFor(site)]
  const runs = await Promise.all([1, 2, 3].map(() => runCli(site.folder, args)))
  expect(runs.map(({ status, stdout }) => status && stdout)).toEqual([0, 0, 0])
  expect(new Set(site.embedder.texts).size).toBe(300)
  expect(site.embedder.texts).toHaveLength(300)
  expect(await countRows(site, 'revisions', 'activations', 'chunks', 'outbox')).toEqual({
    revisions: 60,
    activations: 60,
    chunks: 300,
    outbox: 0,
  })
  await expectSound(site)
})

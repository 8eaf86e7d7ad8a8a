import { expect, test } from 'vitest'
import { openCatalog } from '../../src/catalog/open.js'
import { openIndex } from '../../src/indexes/open.js'
import { JeongbonError } from '../../src/support/errors.js'
import { RECHECK_DELAY_MS } from '../../src/sync/queue/leases.js'
import { createSite, type Site } from '../support/site.js'
import { corpus, countRows, expectSound, NOTHING, page, servedTexts } from './harness.js'

const OLD = ['연차는 15일이다.', '병가는 60일이다.', '경조사는 5일이다.']
const NEW = OLD.with(1, '병가는 90일이다.')
const TABLES = ['revisions', 'activations', 'chunks', 'passages', 'vectors', 'runs']

async function syncedSite() {
  const site = await createSite({ 'a.md': page(...OLD), 'b.md': '출장비는 실비다.' })
  await site.sync()
  site.embedder.texts = []
  return site
}

/** The sentences of a.md, which the catalog and a search must agree on. */
async function served(site: Site) {
  const sentences = (texts) => texts.join(' ').match(/\S+ \d+일이다\./g) ?? []
  const listed = sentences(await servedTexts(site))
  expect(sentences(await site.texts('며칠이다', { limit: 50 })).sort()).toEqual(listed.toSorted())
  return listed
}

test('the same source twice', async () => {
  const site = await syncedSite()
  const [chunks, rows] = [await site.chunks(), await countRows(site, ...TABLES)]
  expect(await site.sync()).toMatchObject({ documents: { ...NOTHING, unchanged: 2 }, embedded: 0 })
  expect(await site.chunks()).toEqual(chunks)
  expect(await countRows(site, ...TABLES)).toEqual(rows)
  expect(site.embedder.texts).toEqual([])
})

test('the same request twice at once', async () => {
  const site = await createSite()
  const processes = [site, await site.open()]
  const notice = { id: 'notice', content: page(...OLD) }
  const reports = await Promise.all(processes.map(({ jeongbon }) => jeongbon.documents.put(notice)))
  expect(reports.flatMap(({ failures }) => failures)).toEqual([])
  expect(await countRows(site, 'revisions', 'activations', 'runs', 'chunks')).toEqual({
    revisions: 1,
    activations: 1,
    runs: 1,
    chunks: 3,
  })
  expect(site.embedder.texts).toHaveLength(3)
  expect(await served(site)).toEqual(OLD)
})

test('only line ends changed', async () => {
  const site = await syncedSite()
  const chunks = await site.chunks()
  site.write({ 'a.md': page(...OLD).replaceAll('\n', '\r\n') })
  expect(await site.sync()).toMatchObject({ documents: { ...NOTHING, unchanged: 2 }, embedded: 0 })
  expect(await site.chunks()).toEqual(chunks)
})

test('one sentence changed', async () => {
  const site = await syncedSite()
  const writes = []
  const record = (activity) => activity.kind === 'index-write' && writes.push(activity)
  site.write({ 'a.md': page(...NEW) })
  await (await site.open({}, { record })).sync()
  expect(site.embedder.texts).toEqual([expect.stringContaining(NEW[1])])
  expect(writes).toMatchObject([
    { created: 1, updated: 0, removed: 0 },
    { created: 0, updated: 0, removed: 1 },
  ])
  expect(await served(site)).toEqual(NEW)
})

test('one sentence deleted', async () => {
  const site = await syncedSite()
  site.write({ 'a.md': page(OLD[0], OLD[2]) })
  expect(await site.sync()).toMatchObject({ documents: { changed: 1 }, embedded: 0 })
  expect(await served(site)).toEqual([OLD[0], OLD[2]])
  await expectSound(site)
})

test('failure just before activation', async () => {
  const site = await syncedSite()
  site.write({ 'a.md': page(...NEW) })
  const crashPoint = (point) => {
    if (point === 'outbox:verified') throw new Error('The power failed.')
  }
  await expect((await site.open({}, { crashPoint })).sync()).rejects.toThrow('power')
  expect(await served(site)).toEqual(OLD)
  expect(await site.sync()).toMatchObject({ documents: { changed: 1 }, embedded: 0 })
  expect(await served(site)).toEqual(NEW)
  await expectSound(site)
})

test('a lost activation reply', async () => {
  const site = await syncedSite()
  site.write({ 'a.md': page(...NEW) })
  let losesReply = false
  const unlucky = await site.open(
    {},
    {
      crashPoint(point) {
        losesReply = point === 'outbox:verified'
      },
      async openCatalog(...place) {
        const catalog = await openCatalog(...place)
        const write = async (tenant, work) => {
          const result = await catalog.write(tenant, work)
          if (!losesReply) return result
          throw new JeongbonError('CATALOG_UNREACHABLE', 'The connection broke.', { hint: '' })
        }
        return { ...catalog, write }
      },
    },
  )
  await expect(unlucky.sync()).rejects.toMatchObject({ code: 'CATALOG_UNREACHABLE' })
  expect(await served(site)).toEqual(NEW)
  expect(await site.sync()).toMatchObject({ documents: { ...NOTHING, unchanged: 2 }, embedded: 0 })
  expect(await countRows(site, 'activations')).toEqual({ activations: 3 })
  await expectSound(site)
})

test('work that could not be handed back during an outage is taken up without a wait', async () => {
  const site = await syncedSite()
  site.write({ 'a.md': page(...NEW) })
  let isDown: boolean | undefined
  const { sync } = await site.open(
    {},
    {
      // The clock stands still, so no lease ever expires.
      now: () => 1_800_000_000_000,
      crashPoint(point) {
        if (point === 'outbox:verified') isDown ??= true
      },
      async openCatalog(...place) {
        const catalog = await openCatalog(...place)
        const outage = new JeongbonError('CATALOG_UNREACHABLE', 'It is down.', { hint: '' })
        const write = (tenant, work) =>
          isDown ? Promise.reject(outage) : catalog.write(tenant, work)
        return { ...catalog, write }
      },
    },
  )
  await expect(sync()).rejects.toMatchObject({ code: 'CATALOG_UNREACHABLE' })
  isDown = false
  expect(await sync()).toMatchObject({ documents: { changed: 1 }, embedded: 0 })
})

test('an index that acknowledges a write and loses it', async () => {
  const site = await syncedSite()
  site.write({ 'a.md': page(...NEW) })
  const forgetful = async (...address) => ({ ...(await openIndex(...address)), async upsert() {} })
  const { failures } = await (await site.open({}, { openIndex: forgetful })).sync()
  expect(failures).toMatchObject([{ document: 'a.md', code: 'INDEX_UNVERIFIED' }])
  expect(await served(site)).toEqual(OLD)
})

test('a write that times out, and lands after a retry has worked', async () => {
  const site = await createSite({ 'a.md': page(...OLD), 'b.md': '출장비는 실비다.' })
  let landLate: () => Promise<void>
  const slow = async (...address) => {
    const index = await openIndex(...address)
    const upsert = async (passages) => {
      if (landLate) return index.upsert(passages)
      landLate = () => index.upsert(passages)
      throw new JeongbonError('INDEX_BUSY', 'It timed out.', { hint: '', retryable: true })
    }
    return { ...index, upsert }
  }
  expect((await (await site.open({}, { openIndex: slow })).sync()).failures).toEqual([])
  site.write({ 'a.md': page(...NEW) })
  await site.sync()
  await landLate()
  expect(await served(site)).toEqual(NEW)
  const later = await site.open({}, { now: () => Date.now() + RECHECK_DELAY_MS })
  await later.jeongbon.services.work({ untilIdle: true })
  await expectSound(site)
})

test('a repeated delete', async () => {
  const site = await createSite()
  const { documents } = site.jeongbon
  await documents.put({ id: 'notice', content: page(...OLD) })
  const tombstone = () =>
    site.workspace.catalog.read((db) => db.selectFrom('documents').select('deleted_at').execute())
  expect((await documents.delete('notice')).documents).toEqual({ ...NOTHING, deleted: 1 })
  const first = await tombstone()
  expect(await documents.delete('notice')).toMatchObject({ documents: NOTHING, failures: [] })
  expect(await tombstone()).toEqual(first)
  expect(await countRows(site, 'activations')).toEqual({ activations: 2 })
  expect(await served(site)).toEqual([])
  await expectSound(site)
})

test('the same text in two tenants', async () => {
  const site = await syncedSite()
  expect((await site.sync({ tenant: 'other' })).embedded).toBe(4)
  const chunks = [...(await site.chunks()), ...(await site.chunks('other'))]
  expect(new Set(chunks.map(({ chunkId }) => chunkId)).size).toBe(8)

  site.remove('a.md')
  await site.sync({ tenant: 'other' })
  expect(await site.documents('연차', { reader: { tenant: 'other', operator: true } })).toEqual([
    'b.md',
  ])
  expect(await served(site)).toEqual(OLD)
})

test('an embedder that fails in mid-update leaves every document whole, old or new', async () => {
  const site = await createSite(corpus(30, 3))
  await site.sync()
  site.write(corpus(30, 3, 2))
  site.embedder.failWhen = () => (site.embedder.texts.length > 110 ? 401 : undefined)
  const { documents } = await site.sync()
  expect(documents.changed).toBeGreaterThan(0)
  expect(documents.failed).toBeGreaterThan(0)

  const editions = new Map()
  for (const { document, text } of await site.search('규정', { limit: 1000 })) {
    editions.set(document, (editions.get(document) ?? '') + text.match(/(\d)판/)[1])
  }
  expect([...editions.values()].sort()).toEqual([
    ...Array(documents.failed).fill('111'),
    ...Array(30 - documents.failed).fill('222'),
  ])

  site.embedder.failWhen = undefined
  expect((await site.sync()).failures).toEqual([])
  expect(site.embedder.texts).toHaveLength(180)
})

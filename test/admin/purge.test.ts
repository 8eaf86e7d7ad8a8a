import { describe, expect, test } from 'vitest'
import { openIndex } from '../../src/indexes/open.js'
import { JeongbonError } from '../../src/support/errors.js'
import { RECHECK_DELAY_MS } from '../../src/sync/queue/leases.js'
import { OPERATOR } from '../support/site.js'
import {
  count,
  dump,
  entriesOf,
  FILES,
  leave,
  problemsOf,
  servingGeneration,
  syncedSite,
} from './fixtures.js'

const everything = async (site) => JSON.stringify(await dump(site))

describe('a purge', () => {
  test('erases every name, revision, vector and answer of a document, and no other', async () => {
    const site = await syncedSite({ 'travel.md': FILES['travel.md'] })
    const before = await dump(site)
    await site.edit({ '휴가.md': leave(15) })
    site.move('휴가.md', '인사/휴가.md')
    await site.sync()
    await site.edit({ '인사/휴가.md': leave(20) })
    const evidence = [{ document: '인사/휴가.md', quote: '연차휴가는 20일로 한다.' }]
    await site.jeongbon.qa.add({
      question: '연차휴가는 며칠인가요?',
      answer: '연차휴가는 20일로 한다.',
      evidence,
    })
    const ask = () => site.jeongbon.ask('연차휴가는 며칠인가요?', { reader: OPERATOR })
    expect((await ask()).answer).toContain('20일')

    const report = await site.jeongbon.documents.purge('인사/휴가.md')

    expect(report).toMatchObject({
      isVerified: true,
      stillInSource: ['인사/휴가.md'],
      recheckAt: null,
    })
    expect(report.documents.toSorted()).toEqual(['인사/휴가.md', '휴가.md'])
    expect(await everything(site)).not.toContain('휴가')
    expect(await dump(site)).toMatchObject({
      vectors: before.vectors,
      question_vectors: [],
      purges: [],
    })
    expect(await entriesOf(await (await servingGeneration(site)).index())).toHaveLength(2)
    expect((await ask()).answer).not.toContain('20일')
    expect(await problemsOf(site)).toEqual({})
    await expect(site.jeongbon.documents.purge('휴가.md')).rejects.toMatchObject({
      code: 'DOCUMENT_NOT_FOUND',
    })
  })

  test('keeps the vectors that another document or tenant shares', async () => {
    const site = await syncedSite({ 'a.md': leave(15), 'b.md': leave(15) })
    await site.sync({ tenant: 'other' })
    const vectors = await count(site, 'vectors')
    expect((await site.jeongbon.documents.purge('a.md')).isVerified).toBe(true)
    expect(await count(site, 'vectors')).toBe(vectors)
    expect(await site.chunks('other')).toHaveLength(6)
    expect((await site.sync()).embedded).toBe(0)
    expect(await problemsOf(site)).toEqual({})
  })

  test('is blocked as a whole by a legal hold on any name of a document', async () => {
    const site = await syncedSite()
    const { documents } = site.jeongbon
    await documents.hold('휴가.md', 'case 17')
    site.move('휴가.md', 'moved.md')
    await site.sync()
    await expect(documents.purge(['pay.md', 'moved.md'])).rejects.toMatchObject({
      code: 'LEGAL_HOLD',
      message: expect.stringContaining('case 17'),
    })
    expect(await count(site, 'documents')).toBe(4)

    await documents.releaseHold('휴가.md')
    await documents.purge(['pay.md', 'moved.md'])
    expect(await count(site, 'documents')).toBe(1)
  })

  test.each([
    ['the same command', (site) => site.jeongbon.documents.purge('pay.md')],
    ['a repair', (site) => site.jeongbon.maintenance.check({ repair: true })],
    ['gc', (site) => site.jeongbon.maintenance.gc()],
  ])('that was cut short serves nothing, and is finished by %s', async (_, finish) => {
    const site = await syncedSite()
    site.failAt('purge:recorded')
    await expect(site.jeongbon.documents.purge('pay.md')).rejects.toThrow('cut short')
    expect(await site.documents('salaries')).not.toContain('pay.md')
    expect(await problemsOf(site)).toMatchObject({ PURGE_UNFINISHED: 1 })
    await finish(site)
    expect(await problemsOf(site)).toEqual({})
  })

  test.each([
    [
      'is down',
      () => Promise.reject(new JeongbonError('INDEX_UNREACHABLE', 'Down.', { hint: '' })),
    ],
    ['ignores the removal', async () => {}],
  ])('is not verified while the index %s', async (_, remove) => {
    const site = await syncedSite()
    const faulty = await site.open(
      {},
      { openIndex: async (...args) => ({ ...(await openIndex(...args)), remove }) },
    )
    const { isVerified, stores } = await faulty.jeongbon.documents.purge('pay.md')
    expect(isVerified).toBe(false)
    expect(stores[0]).toMatchObject({ store: 'index', failure: { code: expect.any(String) } })
    expect((await site.jeongbon.documents.purge('pay.md')).isVerified).toBe(true)
  })

  test.each(['outbox:vectors-claimed', 'outbox:vectors-stored', 'outbox:indexed'])(
    'outlasts a sync that holds the document at %s',
    async (point) => {
      const site = await syncedSite()
      site.write({ '휴가.md': leave(20) })
      site.world.at[point] = async () => {
        site.world.report = await site.jeongbon.documents.purge('휴가.md')
      }
      await site.sync()
      expect(site.world.report).toMatchObject({ isVerified: true, recheckAt: expect.any(String) })
      expect(await everything(site)).not.toContain('휴가')

      site.world.now += 2 * RECHECK_DELAY_MS
      expect(await problemsOf(site)).toEqual({ PURGE_UNFINISHED: 1 })
      await site.jeongbon.maintenance.gc()
      expect(await problemsOf(site)).toEqual({})
    },
  )

  test('of a middle edition does not bring the oldest back', async () => {
    const site = await syncedSite({ '2023.md': leave(10) })
    await site.edit({ '2024.md': leave(12, '---\nsupersedes: 2023.md\n---\n') })
    await site.edit({ '2025.md': leave(15, '---\nsupersedes: 2024.md\n---\n') })
    const served = async () => [...new Set((await site.chunks()).map(({ document }) => document))]
    site.remove('2024.md')
    await site.jeongbon.documents.purge('2024.md')
    await site.sync()
    expect(await served()).toEqual(['2025.md'])

    await site.jeongbon.documents.purge('2025.md')
    expect((await site.texts('연차휴가')).join()).toContain('10일')
    expect(await problemsOf(site)).toEqual({})
  })
})

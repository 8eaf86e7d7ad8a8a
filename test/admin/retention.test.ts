import { describe, expect, test } from 'vitest'
import { count, DAY_MS, dump, leave, problemsOf, syncedSite } from './fixtures.js'

const retention = { historyDays: 30, deletedDays: 90 }

/** 15 days from 2 March, 20 from the 12th and 25 from the 22nd, when pay.md is deleted. */
async function agedSite(settings = { retention }) {
  const site = await syncedSite(undefined, { timeZone: 'UTC', ...settings })
  site.world.now += 10 * DAY_MS
  await site.edit({ '휴가.md': leave(20) })
  site.world.now += 10 * DAY_MS
  site.remove('pay.md')
  await site.edit({ '휴가.md': leave(25) })
  const gcAfter = (days, options = {}) => {
    site.world.now += days * DAY_MS
    return site.jeongbon.maintenance.gc(options)
  }
  return { ...site, gcAfter }
}

describe('gc', () => {
  test('keeps everything without retention settings', async () => {
    const site = await agedSite({})
    const before = await dump(site)
    await site.gcAfter(5000, { compact: true })
    expect(await dump(site)).toEqual(before)
  })

  test('removes a revision by the time that it was replaced, with all that only it used', async () => {
    const site = await agedSite()
    expect(await site.gcAfter(19)).toMatchObject({ revisions: 0 })
    const before = await dump(site)
    expect(await site.gcAfter(2, { dryRun: true })).toMatchObject({ revisions: 1 })
    expect(await dump(site)).toEqual(before)

    expect(await site.gcAfter(0)).toMatchObject({
      documents: 0,
      revisions: 1,
      passages: 1,
      vectors: 1,
    })
    expect(JSON.stringify(await dump(site))).not.toContain('15일')
    expect((await site.texts('연차휴가', { asOf: '2026-03-15' })).join()).toContain('20일')
    await expect(site.search('연차휴가', { asOf: '2026-03-05' })).rejects.toMatchObject({
      code: 'BEFORE_RETENTION',
    })
    expect(await problemsOf(site)).toEqual({})
  })

  test('removes a deleted document after its own period, and never what is served', async () => {
    const site = await agedSite()
    expect(await site.gcAfter(89)).toMatchObject({ documents: 0, revisions: 2 })
    expect(await site.gcAfter(2)).toMatchObject({ documents: 1, revisions: 1 })
    expect(JSON.stringify(await dump(site))).not.toContain('Salaries')
    expect((await site.texts('연차휴가')).join()).toContain('25일')
    expect(await site.sync()).toMatchObject({ embedded: 0, documents: { unchanged: 2 } })
    expect(await problemsOf(site)).toEqual({})
  })

  test('removing a deleted document leaves the past of the others searchable', async () => {
    const site = await agedSite({ retention: { deletedDays: 90 } })
    expect(await site.gcAfter(91)).toMatchObject({ documents: 1 })
    expect((await site.texts('연차휴가', { asOf: '2026-03-05' })).join()).toContain('15일')
  })

  test('passes over documents under a legal hold', async () => {
    const site = await agedSite()
    for (const id of ['휴가.md', 'pay.md']) await site.jeongbon.documents.hold(id, 'audit')
    expect(await site.gcAfter(1000)).toMatchObject({ documents: 0, revisions: 0, vectors: 0 })
    expect(await count(site, 'originals')).toBe(5)
  })

  test("keeps a rollback's revision and the source's", async () => {
    const site = await agedSite()
    await site.jeongbon.documents.rollback('휴가.md')
    await site.gcAfter(1000)
    expect((await site.texts('연차휴가')).join()).toContain('20일')
    expect(await site.jeongbon.documents.releaseRollback('휴가.md')).toMatchObject({ embedded: 0 })
    expect((await site.texts('연차휴가')).join()).toContain('25일')
  })

  test('keeps a revision in force while its successor is only announced', async () => {
    const dated = (days, day) => leave(days, `---\nfrom: ${day}\n---\n`)
    const site = await syncedSite({ '휴가.md': dated(15, '2026-01-01') })
    const settings = { retention, connectors: { rules: { path: site.root, effective: 'from' } } }
    const view = await site.open(settings)
    await view.sync()
    site.write({ '휴가.md': dated(20, '2026-12-01') })
    await view.sync()

    site.world.now = Date.parse('2026-12-15')
    await view.search('연차휴가')
    expect(await view.jeongbon.maintenance.gc()).toMatchObject({ revisions: 0 })
    expect((await view.texts('연차휴가', { asOf: '2026-11-20' })).join()).toContain('15일')
    site.world.now = Date.parse('2027-01-15')
    await view.sync()
    expect(await view.jeongbon.maintenance.gc()).toMatchObject({ revisions: 1 })
  })
})

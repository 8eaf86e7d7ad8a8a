import { sql } from 'kysely'
import { describe, expect, test } from 'vitest'
import { execute, problemsOf } from '../admin/fixtures.js'
import { datedSite, rules } from './dated-site.js'

describe('a clock that jumps a year ahead and returns', () => {
  test.each(['search', 'sync and worker'])(
    'for a %s leaves the revision announced',
    async (kind) => {
      const site = await datedSite({ 'a.md': rules(15, { 시행일: '2024-01-01' }) })
      await site.sync()
      await site.publish({ 'a.md': rules(20, { 시행일: '2026-01-01' }) })
      site.setClock('2026-06-01')
      if (kind !== 'search') {
        await site.sync()
        await site.jeongbon.services.work({ untilIdle: true })
      }
      expect((await site.ask('연차휴가는 며칠인가요?')).answer).toContain('20일')

      site.setClock('2025-06-02')
      await site.chunks()
      expect(await site.days()).toEqual([15])
      expect((await site.ask('연차휴가는 며칠인가요?')).answer).toContain('15일')
      expect(await site.days({ asOf: '2026-01-01' })).toEqual([20])
      site.setClock('2026-01-01')
      expect(await site.days()).toEqual([20])
    },
  )

  test('gives the earlier edition its days back', async () => {
    const site = await datedSite({
      'old.md': rules(15, { 시행일: '2024-01-01' }),
      'new.md': rules(20, { 시행일: '2026-01-01', supersedes: 'old.md' }),
    })
    site.setClock('2026-06-01')
    await site.sync()
    site.setClock('2025-06-02')
    expect(await site.days()).toEqual([15])
  })

  test('leaves stamps that check finds and repairs, and as-of answers that are right', async () => {
    const site = await datedSite({
      'a.md': rules(15),
      'b.md': '# 출장\n\n숙박비',
      'old.md': '식대는 만 원',
    })
    await site.sync()
    site.setClock('2026-06-10')
    site.remove('b.md')
    await site.publish({
      'a.md': rules(20),
      'new.md': '---\nsupersedes: old.md\n---\n식대는 이만 원',
    })
    site.setClock('2025-06-10')
    const check = async () => {
      expect(await site.leave()).toMatchObject([{ inForce: { from: '2025-06-10' } }])
      expect(await site.days({ asOf: '2025-06-09' })).toEqual([15])
      expect(await site.days({ asOf: '2025-06-10' })).toEqual([20])
      expect(await site.documents('식대', { mode: 'keyword' })).toEqual(['new.md'])
    }
    await check()
    expect(await problemsOf(site)).toMatchObject({ FUTURE_STAMP: 4 })
    expect(await problemsOf(site, { repair: true })).toEqual({})
    site.setClock('2025-07-01')
    await check()
  })
})

describe('without an `effective` setting', () => {
  test.each(['시행일', '시행일자', 'effective', 'effective_date', 'Effective Date'])(
    '%s is a date of effect',
    async (field) => {
      const site = await datedSite({ 'a.md': rules(15) })
      const own = await site.configured({ effective: undefined })
      await own.sync()
      site.write({ 'a.md': rules(20, { [field]: '2099. 1. 1.' }) })
      await own.sync()
      expect(await site.days()).toEqual([15])
    },
  )

  test('a field that holds no clear day is plain metadata', async () => {
    const site = await datedSite({ 'a.md': rules(15, { 시행일: '공포한 날', effective: true }) })
    expect((await (await site.configured({ effective: undefined })).sync()).failures).toEqual([])
    expect(await site.leave()).toMatchObject([{ inForce: { state: 'current' } }])
  })

  test('the first sync dates what an earlier release had pushed', async () => {
    const site = await datedSite({ 'b.md': '숙박비' })
    for (const [days, 시행일] of [
      [15, '2024-01-01'],
      [20, '2099-01-01'],
    ]) {
      await site.jeongbon.documents.put({ id: 'a', content: rules(days, { 시행일 }) })
    }
    // As that release left it: no dates, and only the latest revision in the index.
    await execute(site, sql`update connectors set settings = '{"effective":"none","path":""}'`)
    await site.sync()
    expect(await site.days()).toEqual([20])
    await execute(
      site,
      sql`update connectors set settings = '{"path":""}', dated_by = null where name = 'api'`,
    )
    expect(await site.sync()).toMatchObject({ embedded: 0, failures: [] })
    expect(await problemsOf(site)).toEqual({})
    expect(await site.days()).toEqual([15])
  })

  test('`none` opts out, and a change either way dates the stored revisions anew', async () => {
    const site = await datedSite({ 'a.md': rules(15, { 시행일: '2024-01-01' }) })
    const [none, unset] = [
      await site.configured({ effective: 'none' }),
      await site.configured({ effective: undefined }),
    ]
    await none.sync()
    site.write({ 'a.md': rules(20, { 시행일: '2099-01-01' }) })
    await none.sync()
    expect(await site.days()).toEqual([20])
    expect(await unset.sync()).toMatchObject({ embedded: 0, failures: [] })
    expect(await site.days()).toEqual([15])
    expect(await site.days({ asOf: '2024-06-01' })).toEqual([15])
    expect(await none.sync()).toMatchObject({ embedded: 0, failures: [] })
    expect(await site.days()).toEqual([20])
  })
})

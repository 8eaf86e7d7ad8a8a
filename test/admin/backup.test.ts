import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { as, createSite, OPERATOR } from '../support/site.js'
import { dump, leave, problemsOf, syncedSite } from './fixtures.js'

describe('a backup', () => {
  test('restores every table of every tenant, and the indexes with no embedding', async () => {
    const site = await syncedSite()
    await site.edit({ '휴가.md': leave(20) })
    await site.sync({ tenant: 'other' })
    await site.jeongbon.documents.hold('pay.md', 'audit')
    const { key } = await site.jeongbon.keys.create({ principals: ['hr'] })
    const evidence = [{ document: '휴가.md', quote: '연차휴가는 20일로 한다.' }]
    await site.jeongbon.qa.add({
      question: '연차는 며칠?',
      answer: '연차휴가는 20일로 한다.',
      evidence,
    })
    await site.jeongbon.ask('연차는 며칠?', { reader: OPERATOR })
    const file = join(site.folder, 'backups', 'one')
    expect(await site.jeongbon.maintenance.backup(file)).toMatchObject({ tenants: 2, documents: 6 })
    expect(readdirSync(join(site.folder, 'backups'))).toEqual(['one'])
    expect(statSync(file).mode & 0o077).toBe(0)

    site.embedder.texts.length = 0
    const other = await createSite({}, { embedding: site.settings.embedding })
    expect(await other.jeongbon.maintenance.restore(file)).toMatchObject({
      embedded: 0,
      failures: [],
    })
    expect(site.embedder.texts).toEqual([])

    const [source, copy] = [await dump(site), await dump(other)]
    expect(source.answer_log).toHaveLength(1)
    expect(copy).toEqual({ ...source, tenants: expect.not.arrayContaining(source.tenants) })
    expect(await other.search('연차휴가')).toEqual(await site.search('연차휴가'))
    expect(await other.documents('salaries', { reader: as('kim') })).not.toContain('pay.md')
    expect(await other.jeongbon.keys.verify(key)).toBeDefined()
    expect(await problemsOf(other, { tenant: 'other' })).toEqual({})
  })

  test('is one snapshot, while this process goes on searching and syncing', async () => {
    const site = await syncedSite()
    const file = join(site.folder, 'backup')
    let pauses = 0
    const pause = async () => {
      if (++pauses !== 3) return
      expect(await backer.documents('hotels')).toContain('travel.md')
      await site.edit({ '휴가.md': leave(20), 'new.md': 'Parking is free.' })
    }
    const backer = await site.open({}, { pause })
    await backer.jeongbon.maintenance.backup(file)
    expect(await site.documents('parking')).toContain('new.md')

    await expect(site.jeongbon.maintenance.restore(file)).rejects.toMatchObject({
      code: 'CATALOG_NOT_EMPTY',
    })
    await site.jeongbon.maintenance.restore(file, { replace: true })
    expect((await backer.texts('연차휴가')).join()).toContain('15일')
    expect(await problemsOf(site)).toEqual({})
    expect((await site.sync()).documents).toMatchObject({ added: 1, changed: 1, unchanged: 2 })
  })

  test('taken in the middle of a sync restores, and finishes that work', async () => {
    const site = await syncedSite()
    const file = join(site.folder, 'backup')
    site.world.at['outbox:vectors-claimed'] = () => site.jeongbon.maintenance.backup(file)
    await site.edit({ '휴가.md': leave(20) })
    const other = await createSite({}, { embedding: site.settings.embedding })
    expect(await other.jeongbon.maintenance.restore(file)).toMatchObject({ embedded: 1 })
    expect((await other.texts('연차휴가')).join()).toContain('20일')
  })

  test('that is cut, empty, foreign or missing is refused, and the catalog stays as it was', async () => {
    const site = await syncedSite()
    const { maintenance } = site.jeongbon
    const path = (name) => join(site.folder, name)
    await maintenance.backup(path('whole'))
    await expect(maintenance.backup(path('whole'))).rejects.toMatchObject({ code: 'BACKUP_EXISTS' })
    const bytes = readFileSync(path('whole'))
    writeFileSync(path('cut'), bytes.subarray(0, bytes.length - 8192))
    writeFileSync(path('empty'), '')
    const before = await dump(site)

    for (const name of [
      'cut',
      'empty',
      'rules/pay.md',
      'missing',
      'rules',
      'data/catalog.sqlite',
    ]) {
      await expect(maintenance.restore(path(name), { replace: true })).rejects.toMatchObject({
        code: 'BACKUP_UNUSABLE',
      })
    }
    expect(await dump(site)).toEqual(before)
  })
})

import { sql } from 'kysely'
import { expect, test, vi } from 'vitest'
import { createSite } from '../../support/site.js'
import { EDITED_PAY, guardedSite, HR_RULE, heldIn, NOTICE, PAY, withReaders } from './site.js'

const MINUTES = '이사회는 내년에 부산 공장을 닫기로 했다.'

/** A site as the migration leaves one of format 1, which had published a copy of a restricted text. */
async function migratedSite() {
  const site = await guardedSite(
    {
      '인사/보수.md': PAY,
      '인사/주차.md': NOTICE,
      '주차.md': NOTICE,
      '회의록.md': withReaders('[board]', MINUTES),
    },
    { readers: { ...HR_RULE, '법무/**': ['legal'] } },
  )
  await site.sync({ allowWidening: true })
  await site.workspace.catalog.write('default', async (db) => {
    await sql`delete from sketches`.execute(db)
    await sql`delete from settled_rules`.execute(db)
    await sql`update document_access set state = 'legacy', details = '{}'`.execute(db)
  })
  return site
}

test('the first sync after an upgrade holds nothing that is unchanged', async () => {
  const site = await migratedSite()
  expect(await site.held()).toEqual([])
  expect(await site.readBy('dev')).toEqual(['주차.md'])
})

test('it holds the slips that were made just before it', async () => {
  const site = await migratedSite()
  await site.configure({ readers: HR_RULE })
  site.move('인사', '피플팀')
  site.write({ '피플팀/보수.md': EDITED_PAY, '회의록.md': MINUTES, '식단.md': '오늘은 비빔밥' })
  expect(await site.held()).toEqual(['피플팀/보수.md', '피플팀/주차.md', '회의록.md'])
  expect(await site.readBy('dev')).toEqual(['식단.md', '주차.md'])
})

test('an upload before any sync is compared with the old documents', async () => {
  const site = await migratedSite()
  expect(heldIn(await site.jeongbon.documents.put({ id: 'a', content: PAY }))).toEqual(['a'])
})

test('a dry run, like a sync, does not parse again what an earlier release accepted', async () => {
  const site = await createSite({ 'a.md': NOTICE }, { embedding: 'none' })
  await site.sync()
  site.write({ 'a.md': NOTICE })
  vi.spyOn(site.workspace.parsers, 'parse').mockRejectedValue(new Error('Refused since then.'))
  expect((await site.sync({ dryRun: true })).failures).toEqual([])
  site.write({ 'a.md': PAY })
  expect((await site.sync({ dryRun: true })).failures).toHaveLength(1)
})

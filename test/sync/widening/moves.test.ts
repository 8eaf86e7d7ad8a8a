import { renameSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { as, writeFiles } from '../../support/site.js'
import { EDITED_PAY, guardedSite, HR_RULE, heldIn, NOTICE, PAY, withReaders } from './site.js'

const REVIEWS =
  '# 인사 평가\n\n올해 최하 등급을 받은 사람은 영업 2팀의 박 과장과 구매팀의 최 대리다.\n'

async function paySite(files = {}) {
  const site = await guardedSite(
    { '인사/보수.md': PAY, '공지/주차.md': NOTICE, ...files },
    { readers: HR_RULE },
  )
  expect(await site.held()).toEqual([])
  return site
}

test.each([PAY, EDITED_PAY])(
  'a renamed folder keeps its readers until that is confirmed',
  async (text) => {
    const site = await paySite()
    site.move('인사', '피플팀')
    site.write({ '피플팀/보수.md': text, '공지/식당.md': '점심은 열두 시부터 준다.' })
    for (let syncs = 0; syncs < 2; syncs++) {
      expect(await site.held()).toEqual(['피플팀/보수.md'])
      expect(await site.readBy('dev')).toEqual(['공지/식당.md', '공지/주차.md'])
      expect(await site.readBy('hr')).toContain('피플팀/보수.md')
    }
    const { failures } = await site.jeongbon.status()
    expect(failures[0].message).toMatch(
      /인사\/보수.md.*everyone.*only to hr.*--allow-widening 피플팀\/보수.md/,
    )
    expect((await site.jeongbon.documents.list({ state: 'failed' })).documents).toMatchObject([
      { document: '피플팀/보수.md', readers: [['hr']], failure: { code: 'WIDENING_HELD' } },
    ])

    expect(await site.held({ allowWidening: true })).toEqual([])
    expect(await site.readBy('dev')).toContain('피플팀/보수.md')
    site.move('피플팀', '사람들')
    site.write({ '사람들/보수.md': `${text}\n퇴직금은 따로 정한다.` })
    expect(await site.held()).toEqual([])
  },
)

test('files that are new in a renamed folder wait too, at that sync and at later ones', async () => {
  const site = await paySite()
  site.move('인사', '피플팀')
  site.write({ '피플팀/평가.md': REVIEWS })
  expect(await site.held()).toEqual(['피플팀/보수.md', '피플팀/평가.md'])
  site.write({ '피플팀/징계.md': '김 대리에게 정직 석 달을 내린다.' })
  expect(await site.held()).toHaveLength(3)
  expect(await site.readBy('dev')).toEqual(['공지/주차.md'])

  await site.configure({ readers: { '피플팀/**': ['hr', 'ceo'] } })
  expect(await site.held()).toEqual([])
  expect(await site.readBy('ceo')).toHaveLength(4)
})

test('only the named documents are confirmed', async () => {
  const site = await paySite({ '인사/평가.md': REVIEWS })
  site.move('인사/보수.md', '공지/보수.md')
  site.move('인사/평가.md', '공지/평가.md')
  await site.sync()
  expect(await site.held({ allowWidening: ['공지/보수.md'.normalize('NFD')] })).toEqual([
    '공지/평가.md',
  ])
  expect(await site.readBy('dev')).toEqual(['공지/보수.md', '공지/주차.md'])
  await expect(site.sync({ allowWidening: 'false' })).rejects.toMatchObject({
    code: 'OPTION_INVALID',
  })
})

test('a file stays held through further moves and rewriting, and is released by moving it back', async () => {
  const site = await paySite()
  site.remove('인사/보수.md')
  await site.sync()
  site.write({ '공지/보수.md': EDITED_PAY })
  expect(await site.held()).toEqual(['공지/보수.md'])
  site.write({ '공지/보수.md': REVIEWS })
  expect(await site.held()).toEqual(['공지/보수.md'])
  site.move('공지/보수.md', '기타.md')
  expect(await site.held()).toEqual(['기타.md'])
  site.move('기타.md', '인사/보수.md')
  expect(await site.held()).toEqual([])
})

test('a move under a wider rule is held, unless that rule was written for it', async () => {
  const site = await guardedSite(
    { '인사/보수.md': PAY, '팀장/주차.md': NOTICE },
    { readers: { ...HR_RULE, '팀장/**': ['hr', 'lead'] } },
  )
  await site.sync()
  site.move('인사/보수.md', '팀장/보수.md')
  expect(await site.held()).toEqual(['팀장/보수.md'])
  expect(await site.readBy('lead')).toEqual(['팀장/주차.md'])

  const meant = await paySite()
  meant.move('인사', '피플팀')
  await meant.configure({ readers: { '피플팀/**': ['hr', 'ceo'] } })
  expect(await meant.held()).toEqual([])
  await meant.configure({})
  expect(await meant.held()).toEqual([])
  expect(await meant.readBy('dev')).toHaveLength(2)
})

test('a document with an id of its own, or a record, is held when its path leaves the rule', async () => {
  const record = JSON.stringify({ id: 'review', text: REVIEWS })
  const site = await guardedSite(
    { '인사/보수.md': `---\nno: pay\n---\n${PAY}`, '인사/평가.jsonl': record },
    { readers: HR_RULE, id: 'no' },
  )
  await site.sync()
  site.move('인사', '피플팀')
  site.write({ '피플팀/보수.md': '---\nno: pay\n---\n모두 새로 쓴 글이다.' })
  expect(await site.held()).toEqual(['pay', 'review'])
  expect([await site.readBy('dev'), await site.readBy('hr')]).toEqual([[], ['pay', 'review']])
})

test('a root that is renamed and synced by its new path publishes only what was open', async () => {
  const site = await paySite()
  const path = join(site.folder, 'policies')
  renameSync(site.root, path)
  writeFiles(path, { '인사/평가.md': REVIEWS, '공지/식당.md': '점심은 열두 시부터 준다.' })
  expect(await site.held({ path })).toEqual(['인사/보수.md', '인사/평가.md'])
  expect(await site.readBy('dev')).toEqual(['공지/식당.md', '공지/주차.md'])
  expect((await site.jeongbon.status()).failures[0].message).toContain('--name rules')
})

test('a file that was moved into a rule is not open for having been so once', async () => {
  const site = await paySite()
  site.write({ '공지/평가.md': REVIEWS })
  await site.sync()
  site.move('공지/평가.md', '인사/평가.md')
  await site.sync()
  site.move('인사/평가.md', '공지/평가.md')
  expect(await site.held()).toEqual(['공지/평가.md'])
})

test('a sync that is stopped after its deletions leaves the move to be held by the next', async () => {
  const site = await paySite()
  site.move('인사', '피플팀')
  const stopping = await site.open(
    {},
    {
      async crashPoint(name) {
        if (name === 'sync:tombstoned') throw new Error('Stopped.')
      },
    },
  )
  await expect(stopping.sync()).rejects.toThrow('Stopped.')
  expect(await site.held()).toEqual(['피플팀/보수.md'])
})

test('rollback, other days, a retry and a restore do not open a held document', async () => {
  const site = await guardedSite({ 'a.md': withReaders('[hr]', PAY) })
  await site.sync()
  site.write({ 'a.md': EDITED_PAY })
  await site.sync()
  const { documents, maintenance } = site.jeongbon
  const backup = join(site.folder, 'backup')
  for (const step of [
    () => documents.rollback('a.md'),
    () => site.sync(),
    () => documents.releaseRollback('a.md'),
    () => maintenance.retry(),
    () => maintenance.check({ repair: true }),
    () =>
      maintenance.backup(backup).then(({ file }) => maintenance.restore(file, { replace: true })),
  ]) {
    await step()
    expect(await site.search('연봉', { reader: as('dev') })).toEqual([])
    expect(await site.readBy('dev', { asOf: '2099-01-01' })).toEqual([])
    expect(await site.readBy('hr')).toEqual(['a.md'])
  }
  expect(heldIn(await site.sync())).toEqual(['a.md'])
})

test('a watch reports the hold, and its confirmation covers only its first sync', async () => {
  const site = await paySite()
  const stop = new AbortController()
  const reports = []
  const watching = site.jeongbon.watch({
    allowWidening: true,
    signal: stop.signal,
    onReport: (report) => reports.push(heldIn(report)),
  })
  await expect.poll(() => reports, { timeout: 60_000 }).not.toEqual([])
  site.move('인사', '피플팀')
  await expect.poll(() => reports.at(-1), { timeout: 60_000 }).toEqual(['피플팀/보수.md'])
  stop.abort()
  await watching.catch(() => {})
})

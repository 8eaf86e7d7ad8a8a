import { describe, expect, test } from 'vitest'
import { dump, problemsOf } from '../admin/fixtures.js'
import { as } from '../support/site.js'
import { datedSite, rules } from './dated-site.js'

const OTHERS = { 'trip.md': '# 출장\n\n숙박비는 하루 십만 원까지 준다.\n' }
const LUNCH = '# 점심\n\n구내식당은 열두 시에 열고, 한 시 반에 닫는다.\n'

describe('a rename with an edit', () => {
  test.each([
    ['a changed word', rules(15), rules(20)],
    [
      'a new article',
      rules(15),
      `${rules(15)}\n## 제4조(경조사)\n\n결혼하는 직원에게는 닷새를 준다.\n`,
    ],
    ['a changed word of a short note', '금고 번호는 4711 이다.', '금고 번호는 4712 이다.'],
  ])('with %s is purged under both names', async (_, before, after) => {
    const site = await datedSite({ ...OTHERS, 'old.md': before })
    await site.sync()
    site.remove('old.md')
    expect(await site.publish({ 'new.md': after, 'lunch.md': LUNCH })).toMatchObject({ moved: 1 })
    site.remove('new.md')
    await site.sync()
    const report = await site.jeongbon.documents.purge('new.md')
    expect(report).toMatchObject({ isVerified: true, alsoIn: [] })
    expect(report.documents.toSorted()).toEqual(['new.md', 'old.md'])
    expect(JSON.stringify(await dump(site))).not.toMatch(/연차휴가|금고/)
  })

  test('is no move if the names went and came in different syncs, and the purge says so', async () => {
    const quoted = `${LUNCH}\n회사는 업무 외의 질병으로 일할 수 없는 직원에게 병가를 준다.\n`
    const site = await datedSite({ ...OTHERS, 'old.md': rules(15), 'was.md': rules(16) })
    await site.sync()
    site.remove('old.md')
    await site.publish({ 'was.md': '# 주차\n\n주차장은 지하 이 층에 있다.\n' })
    expect(await site.publish({ 'new.md': rules(20) })).toMatchObject({ moved: 0 })
    await site.jeongbon.documents.put({ id: 'memo', content: quoted })
    expect(await site.jeongbon.documents.purge('new.md')).toMatchObject({
      documents: ['new.md'],
      alsoIn: [
        { document: 'memo', connector: 'api', where: 'served' },
        { document: 'old.md', where: 'deleted' },
        { document: 'was.md', where: 'history' },
      ],
    })
  })

  test('gives way to a file that was moved unchanged', async () => {
    const site = await datedSite({ ...OTHERS, 'old.md': rules(15) })
    await site.sync()
    site.move('old.md', 'same.md')
    await site.publish({ 'edited.md': rules(20) })
    const { tombstones } = await site.jeongbon.documents.history('old.md')
    expect(tombstones).toMatchObject([{ movedTo: 'same.md' }])
  })
})

test('a rename does not end a rollback', async () => {
  const site = await datedSite({ ...OTHERS, 'a.md': rules(15) })
  await site.sync()
  await site.publish({ 'a.md': LUNCH })
  await site.jeongbon.documents.rollback('a.md')
  site.move('a.md', 'b.md')
  expect(await site.sync()).toMatchObject({ moved: 1, embedded: 0 })
  expect(await site.leave()).toMatchObject([{ document: 'b.md' }])
  await site.jeongbon.documents.releaseRollback('b.md')
  expect(await site.leave()).toEqual([])
  expect(await site.documents('구내식당', { reader: as('kim') })).toContain('b.md')
  expect(await problemsOf(site)).toEqual({})
})

describe('a name that was deleted', () => {
  async function deleted() {
    const site = await datedSite({ ...OTHERS, 'first.md': rules(15) })
    await site.sync()
    site.setClock('2025-06-05')
    site.move('first.md', 'a.md')
    await site.sync()
    site.setClock('2025-06-10')
    site.remove('a.md')
    await site.sync()
    site.setClock('2025-06-20')
    return site
  }

  test('gives an unrelated document nothing of its past, also after a move', async () => {
    const site = await deleted()
    await site.publish({ 'a.md': LUNCH })
    await expect(site.jeongbon.documents.rollback('a.md')).rejects.toMatchObject({
      code: 'NO_EARLIER_REVISION',
    })
    for (const name of ['a.md', 'b.md']) {
      site.move('a.md', name)
      await site.sync()
      for (const asOf of ['2025-06-02', '2025-06-07']) expect(await site.days({ asOf })).toEqual([])
      expect(await site.documents('구내식당', { asOf: '2025-06-20' })).toContain(name)
    }
    await site.jeongbon.documents.purge('b.md')
    expect(JSON.stringify(await dump(site))).not.toContain('연차휴가')
  })

  test('keeps its past if the document itself comes back', async () => {
    const site = await deleted()
    await site.publish({ 'a.md': rules(20) })
    const days = ['2025-06-02', '2025-06-07', '2025-06-15'].map((asOf) => site.days({ asOf }))
    expect(await Promise.all(days)).toEqual([[15], [15], []])
  })
})

describe('a file with an announced revision', () => {
  async function announced() {
    const site = await datedSite({ ...OTHERS, 'a.md': rules(15, { 시행일: '2024-01-01' }) })
    await site.sync()
    await site.publish({ 'a.md': rules(20, { 시행일: '2026-01-01' }) })
    site.setClock('2025-07-01')
    return site
  }

  test('serves the text in force through a rename and back, and embeds nothing', async () => {
    const site = await announced()
    for (const [from, to] of ['ab', 'bc', 'ca']) {
      site.move(`${from}.md`, `${to}.md`)
      expect(await site.sync()).toMatchObject({ embedded: 0, failures: [] })
      const inForce = { state: 'current', from: '2024-01-01', until: '2026-01-01' }
      expect(await site.leave()).toMatchObject([{ document: `${to}.md`, inForce }])
      expect(await site.days()).toEqual([15])
      expect(await site.days({ asOf: '2025-01-01' })).toEqual([15])
      expect(await site.days({ asOf: '2026-01-01' })).toEqual([20])
      expect(await problemsOf(site)).toEqual({})
    }
    site.setClock('2026-01-01')
    expect(await site.days()).toEqual([20])
  })

  test('takes readers from the text in force when the rename narrows them', async () => {
    const site = await announced()
    site.remove('a.md')
    await site.publish({ 'b.md': rules(21, { 시행일: '2026-01-01', readers: ['hr'] }) })
    expect(await site.days({ reader: as('hr') })).toEqual([15])
    expect(await site.days({ reader: as('kim') })).toEqual([])
  })

  test('does not bring back the text of a file that was deleted earlier', async () => {
    const site = await announced()
    site.remove('a.md')
    await site.sync()
    await site.publish({ 'b.md': rules(20, { 시행일: '2026-01-01' }) })
    expect(await site.days()).toEqual([20])
  })
})

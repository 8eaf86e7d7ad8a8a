import { expect, test } from 'vitest'
import { as } from '../support/site.js'
import { datedSite, rules } from './dated-site.js'

const [OLD, NEW] = ['인사/취업규칙_2024.md', '인사/취업규칙_2025.md']
const old = (more = {}) => rules(10, { 시행일: '2024-01-01', ...more })
const later = (more = {}) => rules(15, { 시행일: '2025-01-01', ...more })

async function twoEditions(more = {}) {
  const site = await datedSite({ [OLD]: old(), [NEW]: later({ supersedes: OLD, ...more }) })
  expect(await site.sync({ dryRun: true })).toMatchObject({ failures: [], documents: { added: 2 } })
  expect(await site.sync()).toMatchObject({ failures: [], warnings: [] })
  return site
}

test('a later edition retires the earlier one, and their histories join', async () => {
  const site = await twoEditions()
  const { documents, editions, maintenance } = site.jeongbon
  expect(await site.days()).toEqual([15])
  expect(await site.leave({ asOf: '2024-12-31' })).toMatchObject([
    { document: OLD, inForce: { state: 'past', from: '2024-01-01', until: '2025-01-01' } },
  ])
  expect(await site.days({ asOf: '2025-01-01' })).toEqual([15])
  expect((await documents.history(NEW)).revisions).toHaveLength(2)
  expect((await documents.diff(NEW)).clauses).toMatchObject([{ after: { name: '제2조' } }])
  expect((await documents.list({ state: 'superseded' })).documents).toMatchObject([
    { document: OLD },
  ])
  expect((await editions.list()).superseded).toMatchObject([{ earlier: OLD, later: NEW }])
  expect((await maintenance.check()).problems).toEqual([])
  expect((await site.sync()).documents).toMatchObject({ unchanged: 2, changed: 0 })

  await site.publish({ [OLD]: old({ owner: 'kim' }) })
  expect(await site.days()).toEqual([15])
  await site.publish({ [NEW]: later() })
  expect(await site.days()).toEqual([10, 15])
})

test('an announced edition waits, and takes over at midnight', async () => {
  const site = await twoEditions({ 시행일: '2026-01-01', supersedes: '취업규칙_2024.md' })
  expect(await site.leave()).toMatchObject([{ document: OLD, inForce: { until: '2026-01-01' } }])
  expect(await site.days({ asOf: '2026-01-01' })).toEqual([15])
  expect((await site.jeongbon.maintenance.check()).problems).toEqual([])
  site.setClock('2026-01-01T00:00')
  expect(await site.days()).toEqual([15])
})

test('a retired edition needs the readers of the one that replaced it', async () => {
  const site = await twoEditions({ readers: ['hr'] })
  expect(await site.days({ asOf: '2024-06-01', reader: as('kim') })).toEqual([])
  expect(await site.days({ asOf: '2024-06-01', reader: as('hr') })).toEqual([10])
})

test('the earlier edition stays retired through renames, and while any later one is there', async () => {
  const site = await twoEditions()
  site.move(OLD, '보관/2024.md')
  await site.publish({ 'next.md': rules(20, { 시행일: '2025-03-01', supersedes: [NEW] }) })
  expect(await site.days()).toEqual([20])
  site.remove(NEW)
  site.move('next.md', 'last.md')
  expect((await site.sync()).failures).toEqual([])
  expect(await site.days()).toEqual([20])
  site.remove('last.md')
  await site.sync()
  expect(await site.days()).toEqual([10])
})

test('it stays retired while its later one is being renamed among other changes', async () => {
  const site = await twoEditions()
  const seen = new Set()
  const crashPoint = async () => {
    for (const days of await site.days()) seen.add(days)
  }
  const syncing = await site.open(
    { connectors: { rules: { path: site.root, effective: '시행일' } } },
    { ...site.workspace.dependencies, crashPoint },
  )
  site.move(NEW, 'renamed.md')
  site.write(Object.fromEntries(Array.from({ length: 150 }, (_, n) => [`${n}.md`, `Note ${n}.`])))
  await syncing.sync()
  expect([...seen]).toEqual([15])
})

test('it stays retired when gc forgets the name by which it is superseded', async () => {
  const site = await twoEditions()
  site.move(OLD, '보관/2024.md')
  await site.sync()
  site.setClock('2025-09-01')
  const { maintenance } = (await site.configured({}, { retention: { historyDays: 30 } })).jeongbon
  expect(await maintenance.gc()).toMatchObject({ documents: 1 })
  expect((await maintenance.check()).problems).toEqual([])
  await site.publish({ [NEW]: later({ supersedes: OLD, owner: 'kim' }) })
  expect(await site.days()).toEqual([15])
  await site.publish({ [NEW]: later() })
  expect(await site.days()).toEqual([10, 15])
})

test.each(['purge', 'gc'])('it stays retired when %s removes the one between', async (way) => {
  const site = await twoEditions()
  const last = (days) => ({ 'last.md': rules(days, { 시행일: '2025-03-01', supersedes: NEW }) })
  site.remove(NEW)
  await site.publish(last(20))
  const { jeongbon } = await site.configured({}, { retention: { deletedDays: 0 } })
  await (way === 'gc' ? jeongbon.maintenance.gc() : jeongbon.documents.purge(NEW))
  await expect(jeongbon.documents.history(NEW)).rejects.toThrow('No document')
  expect((await jeongbon.maintenance.check()).problems).toEqual([])
  expect((await site.publish(last(25))).failures).toEqual([])
  expect(await site.days()).toEqual([25])
})

test('the end of a rollback does not publish a claim that was refused', async () => {
  const site = await twoEditions()
  await site.publish({ [NEW]: rules(20, { supersedes: OLD }) })
  await site.jeongbon.documents.rollback(NEW)
  await site.publish({ [NEW]: rules(25, { supersedes: '2042.md' }) })
  await site.jeongbon.documents.releaseRollback(NEW)
  expect(await site.days()).toEqual([20])
  expect((await site.jeongbon.editions.list()).superseded).toMatchObject([{ earlier: OLD }])
})

test('the end of a rollback brings back an edition whose claim went meanwhile', async () => {
  const site = await datedSite({ [OLD]: old(), [NEW]: later() })
  const claiming = await site.configured({ supersedes: { [NEW]: OLD } })
  await claiming.sync()
  site.write({ [NEW]: rules(20) })
  await claiming.sync()
  await site.jeongbon.documents.rollback(NEW)
  await site.sync()
  await site.jeongbon.documents.releaseRollback(NEW)
  expect(await site.days()).toEqual([10, 20])
})

test('the configuration, a manifest and a pushed document can say it too', async () => {
  const site = await datedSite({ [OLD]: old(), [NEW]: later() })
  await site.sync()
  await (await site.configured({ supersedes: { [NEW]: OLD } })).sync()
  expect(await site.days()).toEqual([15])
  const mistyped = await site.configured({ supersedes: { '2025.md': OLD } })
  for (const dryRun of [true, false]) {
    expect((await mistyped.sync({ dryRun })).failures).toMatchObject([
      { document: '2025.md', code: 'SUPERSEDES_UNKNOWN' },
    ])
  }
  expect(await site.days()).toEqual([15])

  const listed = await datedSite({ [OLD]: old(), [NEW]: later() })
  listed.write({ 'list.csv': `id,path,Supersedes\n1,${OLD},\n2,${NEW},1\n` })
  await (await listed.configured({ manifest: `${listed.root}/list.csv` })).sync()
  expect(await listed.days()).toEqual([15])

  const pushed = await datedSite()
  const { documents } = pushed.jeongbon
  await documents.put({ id: 'v1', content: rules(10) })
  await documents.put({ id: 'v2', content: rules(15), metadata: { supersedes: 'v1' } })
  expect(await pushed.days()).toEqual([15])
  await documents.delete('v2')
  expect(await pushed.days()).toEqual([10])
})

test.each([
  ['a typing error', { [NEW]: rules(20, { supersedes: '2042.md' }) }, NEW, 'SUPERSEDES_UNKNOWN'],
  ['a new document', { 'x.md': rules(20, { supersedes: 'y.md' }) }, 'x.md', 'SUPERSEDES_UNKNOWN'],
  ['a cycle', { [OLD]: old({ supersedes: NEW }) }, OLD, 'SUPERSEDES_CYCLE'],
  ['itself', { [NEW]: later({ supersedes: NEW }) }, NEW, 'SUPERSEDES_CYCLE'],
  ['no id', { [NEW]: later({ supersedes: { id: 1 } }) }, NEW, 'SUPERSEDES_INVALID'],
])('%s is reported by every sync, and changes nothing', async (_, files, document, code) => {
  const site = await twoEditions()
  site.write(files)
  for (const dryRun of [true, false, false, true]) {
    const report = await site.sync({ dryRun })
    expect(report.failures).toMatchObject([{ document, code }])
    expect(report.documents).toMatchObject({ added: 0, changed: 0, failed: 1 })
    expect(await site.days()).toEqual([15])
  }
})

test('a cycle that arrives whole fails both, and a claim can be turned round', async () => {
  const site = await datedSite({ 'a.md': rules(10), 'b.md': rules(15) })
  await site.sync()
  const { failures } = await site.publish({
    'a.md': rules(10, { supersedes: 'b.md' }),
    'b.md': rules(15, { supersedes: 'a.md' }),
  })
  expect(failures.map(({ code }) => code)).toEqual(['SUPERSEDES_CYCLE', 'SUPERSEDES_CYCLE'])
  expect(await site.days()).toEqual([10, 15])
  await site.publish({ 'a.md': rules(10) })
  expect(await site.days()).toEqual([15])
  await site.publish({ 'a.md': rules(10, { supersedes: 'b.md' }), 'b.md': rules(15) })
  expect(await site.days()).toEqual([10])
})

test.each([
  ['취업규칙_2024.md', '취업규칙_2025.md'],
  ['취업규칙.md', '취업규칙_최종(2).md'],
  ['(구)취업규칙.md', '취업규칙(25.1.1 개정).md'],
  ['2024/rules.md', '2025/rules.md'],
  ['Handbook v9.md', 'handbook-v10-final.md'],
])('sync warns about %s and %s, and serves both', async (earlier, document) => {
  const untitled = (days) => rules(days).replace('# 취업규칙', `# ${'가나'[days % 2]}`)
  const site = await datedSite({ [earlier]: untitled(10), [document]: untitled(15) })
  const message = expect.stringContaining(`supersedes: "${earlier}"`)
  expect(await site.sync()).toMatchObject({ failures: [], warnings: [{ document, message }] })
  expect(await site.days()).toEqual([10, 15])
  expect((await site.jeongbon.editions.list()).likely).toMatchObject([{ earlier, later: document }])
})

test('like names with other text, and like text with other names, are no pair', async () => {
  const site = await datedSite({
    '공지_1.md': '주차장은 다음 달부터 지하 삼층까지 개방합니다.',
    '공지_2.md': '송년회는 본관 대강당에서 저녁에 열립니다.',
    '서울지점.md': rules(10).replace('취업규칙', '서울'),
    '부산지점.md': rules(15).replace('취업규칙', '부산'),
  })
  expect((await site.sync()).warnings).toEqual([])
})

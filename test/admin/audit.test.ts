import { parse } from 'csv-parse/sync'
import { expect, test } from 'vitest'
import { auditCsv } from '../../src/admin/audit/csv.js'
import { datedSite, rules } from '../documents/dated-site.js'

const LEAVE = '직원의 연차휴가는 며칠인가요?'

async function askedSite() {
  const settings = { answers: { cacheDays: 90, log: { askers: true, days: 1000 } } }
  const site = await datedSite({ 'a.md': rules(15, { 시행일: '2024-01-01' }) }, settings)
  await site.sync()
  await site.ask(LEAVE, { asker: 'u1' })
  await site.ask('질병으로 일할 수 없는 직원의 병가', { asker: 'u2' })
  site.setClock('2025-07-01')
  expect((await site.ask(LEAVE, { asker: 'u3' })).path).toBe('cache_exact')
  return {
    ...site,
    audit: (id = 'a.md', options = {}) => site.jeongbon.editions.audit(id, options),
  }
}

test('lists who was told wording that has since changed, and nobody else', async () => {
  const site = await askedSite()
  expect((await site.audit()).entries).toEqual([])
  await site.publish({ 'a.md': rules(20, { 시행일: '2026-01-01' }) })
  expect((await site.audit()).entries).toEqual([])
  const [{ id: revision }] = (await site.jeongbon.documents.history('a.md')).revisions
  expect((await site.audit('a.md', { revision })).entries).toHaveLength(2)

  site.setClock('2026-02-01')
  await site.ask(LEAVE, { asker: 'u4' })
  await site.ask(LEAVE, { asker: 'historian', asOf: '2024-06-01' })
  const change = {
    question: LEAVE,
    clause: '제2조',
    oldText: expect.stringContaining('15일'),
    newText: expect.stringContaining('20일'),
    changedOn: '2026-01-01',
  }
  expect((await site.audit()).entries).toMatchObject([
    { ...change, asker: 'u3', askedAt: '2025-07-01T03:00:00.000Z' },
    { ...change, asker: 'u1' },
  ])
  expect((await site.audit('a.md', { since: '2025-07-01' })).entries).toHaveLength(1)
  expect(await site.audit('a.md', { limit: 1 })).toMatchObject({ entries: [{}], isCut: true })

  await site.publish({ 'a.md': rules(25, { 시행일: '2026-02-01' }).replace('제3조', '제4조') })
  const askers = async (options?) =>
    (await site.audit('a.md', options)).entries.map(
      ({ asker, changedOn }) => `${asker} ${changedOn}`,
    )
  expect(await askers()).toEqual(['u4 2026-02-01', 'u3 2026-01-01', 'u1 2026-01-01'])
  expect(await askers({ revision })).toEqual(['u3 2026-01-01', 'u1 2026-01-01'])
})

test('follows editions, moves and deletions', async () => {
  const site = await askedSite()
  site.move('a.md', 'old.md')
  await site.sync()
  expect((await site.audit('old.md')).entries).toEqual([])
  await site.publish({ 'b.md': rules(20, { supersedes: 'old.md' }) })
  for (const id of ['a.md', 'old.md', 'b.md']) {
    const entry = { newText: expect.stringContaining('20일'), changedOn: '2025-07-01' }
    expect((await site.audit(id)).entries).toMatchObject([entry, entry])
  }
  site.remove('b.md')
  site.remove('old.md')
  await site.sync({ allowMassDelete: true })
  expect((await site.audit('old.md')).entries.map(({ newText }) => newText)).toEqual([
    null,
    null,
    null,
  ])
  await expect(site.audit('c.md')).rejects.toMatchObject({ code: 'DOCUMENT_NOT_FOUND' })
})

test('passes over answers whose revision retention has removed', async () => {
  const site = await askedSite()
  await site.publish({ 'a.md': rules(20) })
  site.setClock('2025-09-01')
  await site.ask(LEAVE, { asker: 'u4' })
  await site.publish({ 'a.md': rules(25) })
  const { maintenance } = (await site.configured({}, { retention: { historyDays: 30 } })).jeongbon
  expect(await maintenance.gc()).toMatchObject({ revisions: 1 })
  expect((await site.audit()).entries).toMatchObject([{ asker: 'u4' }])
})

test('its CSV keeps Hangul, quotes and lines, and holds no live formula', async () => {
  const site = await askedSite()
  await site.ask(`="${LEAVE}"`, { asker: '@u5' })
  await site.publish({ 'a.md': rules(20) })
  const csv = auditCsv((await site.audit()).entries)
  expect(csv[0]).toBe('\uFEFF')
  const rows = parse(csv, { bom: true, columns: true })
  expect(rows).toHaveLength(3)
  expect(rows.find(({ asker }) => asker === "'@u5")).toMatchObject({
    question: `'="${LEAVE}"`,
    oldText: expect.stringMatching(/연차휴가\)\n+직원의/),
  })
})

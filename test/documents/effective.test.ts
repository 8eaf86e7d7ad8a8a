import { expect, test } from 'vitest'
import { as } from '../support/site.js'
import { datedSite, rules } from './dated-site.js'

const VERIFIED = '직원의 연차휴가는 며칠인가요?'
const NEAR = '직원의 연차휴가는 며칠이 아닌가요?'
const OTHER = '취업규칙 제2조 연차휴가'

test('every answer path flips at midnight in Seoul, with no sync', async () => {
  const site = await datedSite({ 'a.md': rules(15, { 시행일: '2024. 1. 1.' }) })
  await site.sync()
  const pairs = Array.from({ length: 40 }, (_, n) => [
    `${n}번 직원의 연차휴가는 며칠인가요?\t${n}번 직원의 연차휴가는 며칠인가요\t1`,
    `${n}번 직원의 연차휴가는 며칠인가요?\t${n}번 직원 연차휴가 며칠?\t1`,
    `${n}번 직원의 연차휴가는 며칠인가요?\t주차장 ${n}층은 어디에 있나요?\t0`,
  ])
  await site.jeongbon.qa.calibrate(Buffer.from(['q1\tq2\tsame', ...pairs.flat()].join('\n')))
  const a = '직원의 연차휴가는 15일로 한다.'
  await site.jeongbon.qa.import(
    Buffer.from(JSON.stringify({ q: VERIFIED, a, document: 'a.md', quote: a })),
  )
  await site.publish({ 'a.md': rules(20, { 시행일: '2026년 1월 1일' }) })
  expect(site.embedder.texts.join()).toContain('20일')

  site.setClock('2025-12-31T23:59:59.999')
  const paths = []
  for (const question of [VERIFIED, NEAR, OTHER, VERIFIED, OTHER]) {
    const { path, answer, citations } = await site.ask(question)
    paths.push(path)
    expect(answer).toContain('15일')
    expect(citations[0].inForce).toEqual({
      state: 'current',
      from: '2024-01-01',
      until: '2026-01-01',
    })
  }
  expect(paths).toEqual(['gate_instant', 'gate_hint', 'gate_rag', 'cache_exact', 'cache_exact'])

  site.setClock('2026-01-01T00:00')
  for (const question of [VERIFIED, NEAR, OTHER]) {
    const { path, answer, citations } = await site.ask(question)
    expect([path, answer]).toEqual(['gate_rag', expect.stringContaining('20일')])
    expect(citations[0].inForce).toEqual({ state: 'current', from: '2026-01-01', until: null })
  }
  expect((await site.ask(VERIFIED, { asOf: '2025-12-31' })).answer).toContain('15일')
  expect((await site.ask(VERIFIED)).answer).toContain('20일')
})

test('a first revision is served before its day, and marked until then', async () => {
  const site = await datedSite({ 'a.md': rules(15, { 시행일: '2025-07-01' }) })
  await site.sync()
  const state = async () => (await site.ask(OTHER)).citations[0].inForce.state
  expect([await state(), await state()]).toEqual(['future', 'future'])
  expect(await site.days({ asOf: '2025-06-30' })).toEqual([])
  site.setClock('2025-07-01T00:00')
  expect(await state()).toBe('current')
})

test('readers that an announced revision takes away go at once', async () => {
  const site = await datedSite({ 'a.md': rules(15, { 시행일: '2024-01-01' }) })
  await site.sync()
  await site.publish({ 'a.md': rules(20, { 시행일: '2026-01-01', readers: ['hr'] }) })
  expect(await site.days({ reader: as('kim') })).toEqual([])
  expect(await site.days({ reader: as('hr') })).toEqual([15])
})

test.each(['03/04/2026', '내년부터', '2026-02-30'])('the date %s changes nothing', async (day) => {
  const site = await datedSite({ 'a.md': rules(15, { 시행일: '2024-01-01' }) })
  await site.sync()
  const { failures } = await site.publish({ 'a.md': rules(20, { 시행일: day }) })
  expect(failures).toMatchObject([{ document: 'a.md', code: 'EFFECTIVE_DATE_UNREADABLE' }])
  expect(await site.days()).toEqual([15])
})

test('readers that an announced revision brings back find the one in force at once', async () => {
  const dated = { 시행일: '2024. 1. 1.', readers: ['hr'] }
  const site = await datedSite({ 'a.md': rules(15, dated) })
  await site.sync()
  await site.publish({ 'a.md': rules(20, { 시행일: '2099. 1. 1.', readers: ['dev'] }) })
  expect(await site.days({ reader: as('hr') })).toEqual([])

  const seen = []
  const watched = await site.open(
    { connectors: { rules: { path: site.root, effective: '시행일' } } },
    {
      async crashPoint(point) {
        if (point === 'outbox:activated') seen.push(await site.days({ reader: as('hr') }))
      },
    },
  )
  site.write({ 'a.md': rules(20, { 시행일: '2099. 1. 1.', readers: ['hr'] }) })
  await watched.sync()
  expect(seen).toEqual([[15]])
})

import { expect, test } from 'vitest'
import { as, createSite, OPERATOR } from '../../support/site.js'
import { LEAVE_OF_ABSENCE } from './fixtures.js'

const FILES = {
  '휴직안내_한영전환.md': LEAVE_OF_ABSENCE,
  'rules.md': `# 취업규칙

제7조(연차) 연차 신청은 부서장의 재가를 받는다. 가족 수당과 임금은 매월 준다.

제8조(장비) 사내 시스템 이름은 wjdqhs 이며, 정본을 보관한다. VPN 설정은 TLS 를 쓴다. ㄱ자 책상을 준다.`,
  'it.md': '# Remote access\n\nChange your password to log in. Ask HR about remote work and AWS.',
}

async function synced(files = FILES) {
  const site = await createSite(files, { embedding: 'none' })
  await site.sync()
  const search = (query, options) => site.jeongbon.search(query, { reader: OPERATOR, ...options })
  const ask = (query, options) => site.jeongbon.ask(query, { reader: OPERATOR, ...options })
  return { ...site, search, ask }
}

test('corrects either mode, in all or part of a query', async () => {
  const { search } = await synced()
  for (const [typed, meant] of [
    ['dbrdkgbwlr', '육아휴직'],
    ['DBRDKGBWLR', '육아휴직'],
    ['Rkwhr tnekd', '가족 수당'],
    ['dbrdkgbwlrdms djfaksk Tmf tn dlTskdy?', '육아휴직은 얼마나 쓸 수 있나요?'],
    ['dusck djEjgrp go', '연차 어떻게 해'],
    ['dusck 신청 방법', '연차 신청 방법'],
    ['육아gbwlr 기간', '육아휴직 기간'],
    ['VPN tjfwjd', 'VPN 설정'],
    ['VPNdmf tjfwjd', 'VPN을 설정'],
    ["'dusck'fks?", "'연차'란?"],
    ['AWSsms tlscjd', 'AWS는 신청'],
    ['Dusck tlscjd', '연차 신청'],
    ['Shana Gochu tlscjd', 'Shana Gochu 신청'],
    ['tls tjfwjd', 'tls 설정'],
    ['how do I get dusck', 'how do I get 연차'],
    ['dusck work', '연차 work'],
    ['dusck 15dlf', '연차 15일'],
    ['wp7wh', '제7조'],
    ['dnjfrmq', '월급'],
    ['xhdrms qjtm tlrksvy', '통근 버스 시간표'],
    ['ㅔㅁㄴㄴ잭ㅇ', 'password'],
    ['페ㅜ 설정 방법', 'vpn 설정 방법'],
    ['페ㅜ은 어떻게 써요', 'vpn은 어떻게 써요'],
    ['페ㅜ 재가', 'vpn 재가'],
    ['ㅁㅈㄴ 계정ㅠㅠ', 'aws 계정ㅠㅠ'],
    ['ㅗㅐㅈ 새 초뭏ㄷ ㅡㅛ ㅔㅁㄴㄴ잭ㅇ', 'how to change my password'],
    ['ㅗㅐㅈ ㅡ무ㅛ 냐차 ㅇ묜', 'how many sick days'],
    ['페ㅜ tjfwjd', 'vpn 설정'],
  ]) {
    const { corrected, hits } = await search(typed)
    expect.soft(corrected, typed).toBe(meant)
    expect.soft(hits, typed).toEqual((await search(meant)).hits)
  }
})

test('a Korean word beside English ones is corrected unless the documents have it', async () => {
  const english = await synced({ 'it.md': FILES['it.md'] })
  expect((await english.search('ㄱ드ㅐㅅㄷ 재가')).corrected).toBe('remote work')
})

test('leaves English, codes, names and ordinary Korean alone', async () => {
  const { search } = await synced()
  for (const typed of [
    'work',
    'when to go and work with the auditor',
    'fieldwork tutorials for antivirus authority',
    'hotel photo unpaid',
    'SK DHL TLS',
    "ai한테 물어봐도 who's there",
    'dusck-204 dusck@example.com dusck.md dusck2',
    'wjdqhs',
    'dkssud',
    '재가',
    '재가 신청',
    '연차 며칠이에요ㅠㅠ ㅋㅋㅋ ㅇㅇ ㄱㅅ',
    '연차ㅇ 신청 휴ㄱ가',
    'ㄱ자 책상',
    'ㄱ. ㄴ. ㄷ. ㄹ.',
  ]) {
    expect.soft((await search(typed)).corrected, typed).toBeUndefined()
  }
})

test('a correction tells nothing of documents that the reader may not see', async () => {
  const secret = (text) => `---\nreaders: [hr]\ndepartment: hr\n---\n${text}`
  const site = await synced({
    'open.md': '연차는 15일이다.',
    'plan.md': secret('합병 dusck merger'),
  })
  const corrections = async (options) => {
    const typed = ['gkqqud', 'ㅡㄷㄱㅎㄷㄱ', 'dusck']
    return Promise.all(typed.map(async (query) => (await site.search(query, options)).corrected))
  }
  const withoutPlan = [undefined, undefined, '연차']
  expect(await corrections({ reader: as('hr') })).toEqual(['합병', 'merger', undefined])
  expect(await corrections({ reader: as('sales') })).toEqual(withoutPlan)
  expect((await site.ask('gkqqud', { reader: as('sales') })).corrected).toBeUndefined()
  site.remove('plan.md')
  await site.sync({ allowMassDelete: true })
  expect(await corrections({ reader: as('hr') })).toEqual(withoutPlan)
})

test('ask answers what was meant, and says so only to the one who mistyped', async () => {
  const { ask } = await synced()
  const first = await ask('dbrdkgbwlr')
  expect(first).toMatchObject({ corrected: '육아휴직', answered: true })
  expect(first.answer).toContain('1년 6개월')

  const proper = await ask('육아휴직')
  expect(proper.path).toBe('cache_exact')
  expect(proper).not.toHaveProperty('corrected')
  expect(await ask('dbrdkgbwlr')).toMatchObject({ corrected: '육아휴직', path: 'cache_exact' })
})

test('a follow-up builds on the corrected earlier question', async () => {
  const { ask } = await synced()
  const after = (question) => ask('그럼 진단서는요?', { history: [{ question }] })
  await after('질병휴직')
  expect((await after('wlfqudgbwlr')).path).toBe('cache_exact')
})

import { expect, test } from 'vitest'
import { createSite } from '../support/site.js'

async function siteOf(files) {
  const site = await createSite(files)
  expect((await site.sync()).failures).toEqual([])
  return site
}

const factorsOf = (hits, name) =>
  Object.fromEntries(hits.map((hit) => [hit.clause ?? hit.title, hit.explanation[name]]))

const RULES = [
  '# 취업규칙',
  '## 제2조(정의)\n\n이 규칙에서 “통상임금”이란 소정근로에 정기적으로 주기로 정한 금액을 말한다.',
  '## 제7조(휴가)\n\n회사는 1년간 성실히 출근한 직원에게 15일을 준다.',
  '## 제7조의2(병가)\n\n아픈 직원은 휴가와 따로 60일까지 쉴 수 있다.',
  '## 제8조(수당)\n\n쓰지 않은 제7조의 휴가는 통상임금으로 보상한다. 통상임금이 오르면 오른 통상임금으로 한다.',
  '## 제9조(복장)\n\n복장은 단정해야 한다.',
  '## 부칙\n\n### 제7조(적용례)\n\n휴가는 3월부터 준다.',
].join('\n\n')

test.each(['제7조 휴가', '취업규칙 제 7 조 휴가', '제７조의 휴가'])(
  '%s raises that article, and not its branch, its 부칙 namesake or one that cites it',
  async (query) => {
    const site = await siteOf({ 'rules.md': RULES })
    const hits = await site.search(query, { explain: true, mode: 'keyword' })
    expect(hits[0]).toMatchObject({ clause: '제7조', score: 1 })
    expect(factorsOf(hits, 'articleFactor')).toEqual({ 제7조: 2 })
    expect(hits.map((hit) => hit.clause)).toEqual(
      expect.arrayContaining(['제7조의2', '제8조', '부칙 제7조']),
    )
  },
)

test('a definition is raised only by the whole word that it defines', async () => {
  const site = await siteOf({ 'rules.md': RULES })
  const raisedBy = async (query) =>
    factorsOf(await site.search(query, { explain: true }), 'definitionFactor')
  expect(await raisedBy('통상임금은 어떻게 정하나요?')).toEqual({ 제2조: 1.5 })
  expect(await raisedBy('임금은 어떻게 정하나요?')).toEqual({})
})

test('English articles and definitions are raised alike', async () => {
  const site = await siteOf({
    'policy.md': [
      '## Article 1 Definitions\n\n"Remote worker" means anyone who works away from the office.',
      '## Article 4 Equipment\n\nThe company lends each remote worker a laptop.',
      '## Article 41 Return\n\nA laptop lent under Article 4 is returned on the last day.',
    ].join('\n\n'),
  })
  const hits = await site.search('laptops of remote workers under article 4', { explain: true })
  expect(hits[0].clause).toBe('Article 4')
  expect(factorsOf(hits, 'articleFactor')).toEqual({ 'Article 4': 2 })
  expect(factorsOf(hits, 'definitionFactor')).toEqual({ 'Article 1': 1.5 })
})

test('a document that is one article is known by its title', async () => {
  const site = await siteOf({
    'a.md': '# 취업규칙 제7조 (휴가)\n\n회사는 직원에게 15일을 준다.',
    'b.md': '# 취업규칙 제8조 (수당)\n\n쓰지 않은 제7조의 휴가는 보상한다.',
  })
  const hits = await site.search('제7조의 휴가', { explain: true })
  expect(factorsOf(hits, 'articleFactor')).toEqual({ '취업규칙 제7조 (휴가)': 2 })
})

test.each([
  ['「인사규정」 제7조 휴가', ['인사규정']],
  ['인사규정 시행세칙 제7조 휴가', ['인사규정 시행세칙']],
  ['계약직 인사규정 제7조 휴가', ['계약직 인사규정']],
  ['복무규정 제7조 휴가', []],
  ['인사규정 제7조의 2 휴가', []],
  ['인사규정 제7조의 15일 휴가', ['인사규정']],
  ['제7조 휴가', ['계약직 인사규정', '인사규정', '인사규정 시행세칙', '제7조(휴가)']],
])('%s means the article of %j', async (query, titles) => {
  const site = await siteOf({
    'a.md': '# 인사규정\n\n## 제7조(휴가)\n\n회사는 직원에게 15일을 준다.',
    'b.md': '# 인사규정 시행세칙\n\n## 제7조(휴가 신청)\n\n인사규정의 휴가는 사흘 전에 신청한다.',
    'c.md': '# 계약직 인사규정\n\n## 제7조(휴가)\n\n계약직은 달마다 하루를 쉰다.',
    'd.md': '# 복무규정\n\n## 제3조(휴가)\n\n휴가 중에는 업무를 인계한다.',
    'e.md': '---\ntitle: 제7조(휴가)\n---\n경조 휴가는 닷새로 한다.',
  })
  const hits = await site.search(query, { explain: true })
  const raised = hits.filter(({ explanation }) => explanation.articleFactor)
  expect(raised.map(({ title }) => title).sort()).toEqual(titles)
})

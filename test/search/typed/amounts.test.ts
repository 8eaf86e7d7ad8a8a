import { expect, test } from 'vitest'
import { createSite, OPERATOR } from '../../support/site.js'
import { SPENDING } from './fixtures.js'

async function synced(files, settings = { embedding: 'none' }) {
  const site = await createSite(files, settings)
  await site.sync()
  return site
}

test.each([
  ['300,000원', '30만원|30만 원|삼십만 원|삼십만원|300천원|KRW 300,000|30만|300k won'],
  ['30,000,000원', '3천만원|3,000만 원|삼천만 원|30백만원|30 million won|0.3억'],
  ['150,000,000원', '1억 5천만 원|1억5000만원|1.5억원|일억 오천만 원|1억 5천'],
  ['3,000원', '3천원|삼천 원'],
])('every spelling of %s finds every other', async (plain, others) => {
  const spellings = [plain, ...others.split('|')]
  const decoys = ['30원', '300원', '3만원', '300만원', '5천만 원', '1억 원', '30억 원', '15만 원']
  const clause = (amount) => `한도는 ${amount} 이하로 한다.`
  const files = Object.fromEntries(decoys.map((amount, at) => [`other${at}.md`, clause(amount)]))
  const site = await synced(files)
  for (const written of spellings) {
    site.write({ 'wanted.md': clause(written) })
    await site.sync()
    for (const asked of spellings) {
      const [first] = await site.documents(`${asked} 한도`)
      expect.soft([written, asked, first]).toEqual([written, asked, 'wanted.md'])
    }
  }
})

test('an amount alone finds its clause, in dollars too, and not in another currency', async () => {
  const site = await synced({
    'spending.md': SPENDING,
    'dollars.md': 'A laptop may cost up to $1,500 each.',
    'won.md': 'A coffee may cost up to KRW 1,500 each.',
    'budget.md': 'The budget is 3 million.',
  })
  expect((await site.texts('삼십만 원'))[0]).toContain('팀장')
  expect((await site.documents('$1.5k'))[0]).toBe('dollars.md')
  const hits = await site.search('천오백 원', { explain: true })
  const raised = hits.filter(({ explanation }) => explanation.amountFactor)
  expect(raised.map(({ document }) => document)).toEqual(['won.md'])
  expect((await site.documents('3,000,000'))[0]).toBe('budget.md')
})

test("a table's cell counts in the unit that the table names", async () => {
  const table = (unit) => `한도 (단위: ${unit})\n\n| 구분 | 한도 |\n| --- | --- |\n| 팀장 | 300 |`
  const site = await synced({ 'thousands.md': table('천원'), 'myriads.md': table('만원') })
  const [first, second] = await site.search('30만원 한도', { explain: true })
  expect(first.document).toBe('thousands.md')
  expect(first.explanation.amountFactor).toBeGreaterThan(1)
  expect(second.explanation.amountFactor).toBeUndefined()
})

test('the same amount does not lift a clause on another subject', async () => {
  const site = await synced({
    'gifts.md': '# 경조금\n\n결혼 축하 경조금은 500,000원으로 한다.',
    'meals.md': '# 식대\n\n식대는 월 300,000원으로 한다.',
  })
  expect((await site.documents('결혼 경조금 30만원 맞나요'))[0]).toBe('gifts.md')
})

test.each([
  ['30만원 지출은 누가 승인하나요', '팀장이 승인', /대표이사가 승인|본부장이 승인/],
  ['3천만원 지출은 누가 승인하나요', '대표이사가 승인', /팀장이 승인/],
])('ask quotes the article for the amount: %s', async (question, right, wrong) => {
  const site = await synced({ '지출승인_금액표기.md': SPENDING })
  const { answer } = await site.jeongbon.ask(question, { reader: OPERATOR })
  expect(answer).toContain(right)
  expect(answer).not.toMatch(wrong)
})

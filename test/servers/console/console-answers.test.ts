import { expect, test } from 'vitest'
import { serveSite } from '../../support/server.js'
import { createSite } from '../../support/site.js'
import { barriersOn, enter, expectText, settled, useBrowser } from './browser.js'

const visit = useBrowser()

const UNANSWERED = '전기차 충전소와 자전거 보관소는 주차 구역 어디에 있나요?'

const parking = (readers: string) =>
  `---\ntitle: 주차 규정\nowner: 총무팀 박지민\nreaders: [${readers}]\n---\n\n## 제3조(요금)\n\n주차 요금은 월 3만 원이다.`

async function office(locale: string) {
  const site = await createSite({ 'parking.md': parking('kim') }, { embedding: 'none' })
  await site.sync()
  const server = await serveSite(site)
  const { key } = await server.signIn({ principals: ['kim'] })
  const page = await visit(server.url, { key, locale })
  async function ask(question: string) {
    const replied = page.waitForResponse('**/v1/ask')
    await enter(page.getByRole('searchbox'), question)
    await replied
    await settled(page)
    return page.getByRole('article')
  }
  return { site, page, ask }
}

test.each([
  ['en', /No answer was found.*These passages may help.*3만 원.*Whom to ask\s+총무팀 박지민/s],
  ['ko-KR', /답을 찾지 못했습니다.*도움이 될 만한 내용.*3만 원.*문의처\s+총무팀 박지민/s],
])(
  'with no answer, a suggestion opens its passage while it may be read: %s',
  async (locale, told) => {
    const { site, page, ask } = await office(locale)
    await expectText(await ask(UNANSWERED)).toMatch(told)
    expect(await barriersOn(page)).toEqual([])
    expect(await page.getByRole('link', { name: /3만 원/ }).count()).toBe(1)
    await page.getByRole('link', { name: /3만 원/ }).click()
    await expectText(page.getByRole('dialog').locator('mark').last()).toContain('월 3만 원')
    await page.keyboard.press('Escape')

    site.write({ 'parking.md': parking('hr') })
    await site.sync()
    await ask(UNANSWERED)
    expect(await page.content()).not.toMatch(/3만 원|주차 규정|박지민/)
  },
)

test('facts are marked as text, and lines keep their shape', async () => {
  const { page, ask } = await office('en')
  const facts = ['<b>3만 원</b>', '5일']
  const text = `😀 ${facts[0]} — 본사, 요금\n※ 부가세 포함 [1]\n\n다음과 같다.\n1. 신청 [9]\n2. ${facts[1]} 안에 납부 [1]`
  await page.route('**/v1/ask', async (route) => {
    const events = await (await route.fetch()).text()
    const real = JSON.parse(/^event: result\ndata: (.*)$/m.exec(events)[1])
    const result = {
      ...real,
      answer: text,
      facts: facts.map((fact) => ({
        start: text.indexOf(fact),
        end: text.indexOf(fact) + fact.length,
      })),
    }
    const body = `event: result\ndata: ${JSON.stringify(result)}\n\n`
    await route.fulfill({ contentType: 'text/event-stream', body })
  })
  const answer = await ask('주차 요금은 얼마인가요?')
  expect(await answer.locator('mark').allInnerTexts()).toEqual(facts)
  expect(await answer.locator('b').count()).toBe(0)
  expect(await answer.locator('.item').allInnerTexts()).toEqual([
    '1. 신청 [9]',
    '2. 5일 안에 납부 1',
  ])
  expect(await answer.locator('.prose > p').count()).toBe(2)
  expect(await barriersOn(page)).toEqual([])
})

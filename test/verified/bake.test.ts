import { expect, test } from 'vitest'
import { answeringSite, generatingSite } from '../answers/fixtures.js'

const SUBJECTS = '식대 교통비 상여금 퇴직금 출장비 교육비 통신비 경조금 학자금 숙박비'.split(' ')
const book = (first = 10) =>
  SUBJECTS.map(
    (subject, at) =>
      `## 제${at + 1}조(${subject})\n\n회사가 직원에게 지급하는 ${subject} 한도는 ${at === 0 ? first : at}만원으로 한다.`,
  ).join('\n\n')

function clauseOf({ messages }) {
  const [, subject, amount] = /지급하는 (\S+) 한도는 (\S+)으로/.exec(messages[1].content)
  return { subject, q: `${subject} 한도는 얼마인가요?`, a: `${subject} 한도는 ${amount}입니다.` }
}
const replying = (pairsOf) => (request) => JSON.stringify({ pairs: pairsOf(clauseOf(request)) })
const faithful = replying((pair) => [pair])
const bakingSite = (reply) => generatingSite(reply, { 'rules.md': book() })
const askedAbout = ({ chat }) => chat.requests.splice(0).map((request) => clauseOf(request).subject)

test('stops at the budget, resumes, and stops at the coverage target', async () => {
  const site = await bakingSite(faithful)
  expect(await site.qa.bake({ budget: 3 })).toMatchObject({ added: 3, stopped: 'budget' })
  expect(await site.qa.bake({ coverage: 0.8 })).toMatchObject({
    added: 5,
    coverage: 0.8,
    stopped: 'coverage',
  })
  expect(askedAbout(site)).toEqual(SUBJECTS.slice(0, 8))
  expect(await site.ask('식대 한도는 얼마인가요?')).toMatchObject({
    path: 'gate_instant',
    citations: [{ clause: '제1조' }],
  })

  const there = await answeringSite({ 'rules.md': book() })
  expect(await there.qa.import(Buffer.from(await site.qa.export()))).toMatchObject({
    imported: 8,
    rejected: 0,
  })
})

test('after an amendment it bakes the touched clause alone, even above the target', async () => {
  const site = await bakingSite(faithful)
  await site.qa.bake({ coverage: 0.9 })
  await site.amend(book(20))
  askedAbout(site)
  expect(await site.qa.bake({ coverage: 0.5 })).toMatchObject({ added: 1 })
  expect(askedAbout(site)).toEqual(['식대'])
  expect((await site.ask('식대 한도는 얼마인가요?')).answer).toBe('식대 한도는 20만원입니다.')
  expect((await site.qa.list()).counts).toMatchObject({ live: 9, switched_off: 0, replaced: 1 })
})

test('drops duplicates and unsupported answers, and ends when a round adds nothing', async () => {
  const site = await bakingSite(
    replying(({ subject, q, a }) =>
      subject === '식대'
        ? [
            { q, a },
            { q: '식대 한도 얼마야', a },
          ]
        : [
            { q: '식대 한도는 얼마인가요', a },
            { q, a: `${subject} 한도는 77만원입니다.` },
          ],
    ),
  )
  expect(await site.qa.bake()).toMatchObject({
    ...{ added: 1, requests: 19, duplicates: 19, rejected: 18 },
    stopped: 'no_progress',
  })
  expect(site.prompt()).toContain('does not state 77만원')
  site.chat.reply = faithful
  expect(await site.qa.bake()).toMatchObject({ requests: 0 })
  expect(await site.qa.bake({ retry: true })).toMatchObject({ added: 9, coverage: 1 })
})

test.each([
  ['malformed', (text) => text.slice(0, -2), 'GENERATOR_MALFORMED'],
  ['cut-off', (text) => ({ steps: [text], finish: 'length' }), 'GENERATOR_CUT_OFF'],
  ['refused', (text) => ({ steps: [text], finish: 'content_filter' }), 'GENERATOR_REFUSED'],
])('%s output is never stored, and costs the other clauses nothing', async (_, spoil, code) => {
  const site = await bakingSite((request) =>
    clauseOf(request).subject === '식대' ? spoil(faithful(request)) : faithful(request),
  )
  expect(await site.qa.bake()).toMatchObject({
    added: 9,
    failures: [{ heading: '제1조(식대)', code }],
  })
  expect((await site.qa.list({ text: '식대' })).answers).toEqual([])
})

test('an outage or a stop keeps what was baked', async () => {
  const stop = new AbortController()
  const site = await bakingSite((request) => {
    const { subject } = clauseOf(request)
    if (subject === '상여금') stop.abort()
    return subject === '출장비' ? { status: 401 } : faithful(request)
  })
  await expect(site.qa.bake({ signal: stop.signal })).rejects.toThrow()
  expect(await site.qa.bake()).toMatchObject({ added: 2, covered: 4, stopped: 'generator' })
})

test('a retired answer is not baked back', async () => {
  const site = await bakingSite(faithful)
  await site.qa.bake()
  await site.qa.retire((await site.qa.list({ text: '식대' })).answers[0].id)
  expect(await site.qa.bake()).toMatchObject({ added: 0, duplicates: 1 })
})

test('refuses without a model, or with a target that is no share', async () => {
  await expect((await answeringSite()).qa.bake()).rejects.toMatchObject({ code: 'NO_GENERATOR' })
  const site = await bakingSite(faithful)
  await expect(site.qa.bake({ coverage: 96 })).rejects.toMatchObject({ code: 'OPTION_INVALID' })
})

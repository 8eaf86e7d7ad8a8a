// Model-written replies, right and wrong, played back by a scripted chat server.
import { describe, expect, test } from 'vitest'
import { startChatServer } from '../support/chat-server.js'
import { onFinished, shared } from '../support/cleanup.js'
import { createSite, OPERATOR } from '../support/site.js'

const FILES = {
  'work.md': `# 취업규칙

## 제3조(수습)

수습 기간은 3개월로 한다.

## 제7조(연차휴가)

① 회사는 직원에게 15일의 연차휴가를 준다.

② 근속에 따라 늘어난 휴가는 25일을 한도로 한다.

## 제8조(병가)

직원은 30일까지 유급 병가를 쓸 수 있다. 다만, 진단서를 내야 한다.

## 제9조(출산휴가)

출산휴가는 90일로 한다.

## 제10조(배우자 출산휴가)

배우자 출산휴가는 20일로 한다.

## 제11조(육아휴직)

육아휴직은 팀장이 승인한다. 휴직 중에는 기본급의 40%를 준다.

## 제12조(인수인계)

퇴직하는 직원의 인수인계 기간은 2주로 한다.

## 제13조(징계의 종류)

징계의 종류는 다음과 같다.

1. 견책
2. 감봉
3. 해고
`,
  'travel.md': `# 여비규정

## 별표 1 국내 출장비

(단위: 천원)

| 지역 | 숙박비(1박) | 식비(1일) |
| --- | --- | --- |
| 서울 | 132 | 31 |
| 광역시 | 108 | 27 |
| 그 밖의 지역 | 86 | 24 |

※ 부산, 대구는 광역시로 본다.
`,
  'faq.md': `# 총무 문답

Q. 사원증을 잃어버리면 재발급 비용은 얼마인가요?

A. 12,000원을 급여에서 공제합니다.

Q. 명함은 어디서 신청하나요?

A. 총무 포털에서 신청합니다.
`,
  'remote.md': '# Remote work\n\n## Internet stipend\n\nThe internet stipend is $40 per month.',
}

const office = shared(async () => {
  const chat = await startChatServer()
  onFinished(() => chat.close())
  const llm = { model: 'recorded', url: chat.url }
  const site = await createSite(FILES, { embedding: 'none', llm, answers: { cacheDays: 0 } })
  await site.sync()
  return { site, chat }
})

/** A reply cites a passage by words of its labels, as in `{제7조}`, since search decides its number. */
async function ask(question: string, reply: string, options = {}) {
  const { site, chat } = await office()
  let prompt = ''
  chat.reply = ({ messages }) => {
    prompt = messages[1].content
    const passages = prompt.split('<passage>').map((block) => block.split('<text>')[0])
    return reply.replace(
      /\{(.+?)\}/g,
      (_, name) => `[${passages.findIndex((one) => one.includes(name))}]`,
    )
  }
  const answer = await site.jeongbon.ask(question, { reader: OPERATOR, rewrite: false, ...options })
  // Or a wrong reply would be refused only for citing what it was not given.
  for (const [, name] of reply.matchAll(/\{(.+?)\}/g)) expect(prompt).toContain(name)
  const facts = answer.facts.map(({ start, end }) => answer.answer.slice(start, end))
  return { ...answer, prompt, marked: facts }
}

test.each([
  ['부산 출장 숙박비는 얼마인가요?', /<extract>\n108천원 — 광역시, 숙박비\(1박\)\n※ 부산, 대구는/],
  ['사원증 재발급 비용은 얼마인가요?', /Q\. 사원증을.*\s+A\. 12,000원/],
  ['징계 종류는 뭐가 있나요?', /다음과 같다\.\s+1\. 견책\s+2\. 감봉\s+3\. 해고/],
  ['병가는 며칠인가요?', /30일까지 유급 병가를 쓸 수 있다\. 다만, 진단서/],
])('the prompt has the structure that answers %s', async (question, evidence) => {
  expect((await ask(question, 'NO_ANSWER')).prompt).toMatch(evidence)
})

test('of a table that is too long, the prompt has the row with its header, unit and note', async () => {
  const rows = Array.from({ length: 60 }, (_, at) => `| 제${at + 1}공장 | ${200 + at} | 20 |`)
  const travel = FILES['travel.md'].replace('| 광역시', `${rows.join('\n')}\n| 광역시`)
  const { chat } = await office()
  const llm = { model: 'recorded', url: chat.url, tokensMax: 1_600, replyTokensMax: 100 }
  const site = await createSite({ 'travel.md': travel }, { embedding: 'none', llm })
  await site.sync()
  chat.reply = 'NO_ANSWER'
  await site.jeongbon.ask('부산 출장 숙박비는 얼마인가요?', { reader: OPERATOR, rewrite: false })
  const prompt = chat.requests.at(-1).messages[1].content
  expect(prompt).toMatch(/108천원 — 광역시, 숙박비\(1박\)\n※ 부산/)
  expect(prompt.match(/공장/g)?.length ?? 0).toBeLessThan(60)
})

test.each([
  [
    '출산휴가는 며칠인가요?',
    '출산휴가는 90일입니다 {제9조}. 배우자 출산휴가는 20일입니다 {제10조}.',
    '90일',
  ],
  ['배우자 출산휴가는 며칠인가요?', '20일입니다 {제10조}.', '20일'],
  [
    '병가는 며칠인가요?',
    '진단서를 내야 합니다 {제8조}. 병가는 30일까지입니다 {제8조}.',
    '30일까지',
  ],
  ['육아휴직은 누가 승인하나요?', '팀장이 승인합니다 {제11조}.', '팀장'],
  ['사원증 재발급 비용은 얼마인가요?', '재발급 비용은 1만 2천 원입니다 {faq}.', '1만 2천 원'],
  ['부산 출장 숙박비는 얼마인가요?', '부산은 광역시여서 108천원입니다 {별표 1}.', '108천원'],
  ['How much is the internet stipend?', 'It is $40 per month {remote}.', '$40 per month'],
  ['징계 종류는 뭐가 있나요?', '견책, 감봉, 해고가 있습니다 {제13조}.', undefined],
])('a right reply is given: %s', async (question, reply, fact) => {
  const answer = await ask(question, reply)
  expect(answer).toMatchObject({ kind: 'generated', degraded: [] })
  expect(answer.answer).not.toMatch(/계산|calculated/)
  expect(answer.marked).toEqual(fact ? [fact] : [])
})

describe.each(['whole', 'streamed'])('a wrong reply is never shown, %s', (mode) => {
  test.each([
    ["the spouse's figure", '출산휴가는 며칠인가요?', '출산휴가는 20일입니다 {제10조}.', '20일'],
    [
      "the spouse's rule",
      '출산휴가는 며칠인가요?',
      '배우자 출산휴가는 20일입니다 {제10조}.',
      '20일',
    ],
    [
      'another period',
      '육아휴직 기간은 얼마인가요?',
      '육아휴직 기간은 3개월입니다 {제3조}.',
      '3개월',
    ],
    ['no figure', '병가는 며칠인가요?', '유급 병가가 가능합니다 {제8조}.', '가능합니다'],
    ['another role', '육아휴직은 누가 승인하나요?', '본부장이 승인합니다 {제11조}.', '본부장'],
    ['another row', '서울 출장 숙박비는 얼마인가요?', '86,000원입니다 {별표 1}.', '86,000'],
    ['another column', '서울 출장 숙박비는 얼마인가요?', '31,000원입니다 {별표 1}.', '31,000'],
    ['a lost unit', '부산 출장 숙박비는 얼마인가요?', '108원입니다 {별표 1}.', '108원'],
    [
      'a wrong product',
      '서울 출장 3박 숙박비는 총 얼마인가요?',
      '386,000원입니다 {별표 1}.',
      '386,000',
    ],
    [
      'days for nights',
      '서울 출장 3박 4일 숙박비는 총 얼마인가요?',
      '528,000원입니다 {별표 1}.',
      '528,000',
    ],
    [
      "another row's product",
      '서울 출장 3박 숙박비는 총 얼마인가요?',
      '324,000원입니다 {별표 1}.',
      '324,000',
    ],
    [
      'a sum for a difference',
      '연차휴가를 4일 썼으면 며칠 남나요?',
      '19일 남습니다 {제7조}.',
      '19일',
    ],
    ['a sum by coincidence', '연차휴가는 총 며칠인가요?', '총 40일입니다 {제7조}.', '40일'],
    ['a difference by coincidence', '연차휴가는 며칠인가요?', '10일입니다 {제7조}.', '10일'],
    [
      "the question's own figure",
      '연차휴가는 18일인가요?',
      '네, 연차휴가는 18일입니다 {제7조}.',
      '18일',
    ],
  ])('%s', async (_, question, reply, wrong) => {
    const pieces = []
    const onSentence = mode === 'streamed' ? (text) => void pieces.push(text) : undefined
    const answer = await ask(question, reply, { onSentence })
    expect(answer.degraded).toMatchObject([{ part: 'generator', code: 'GENERATOR_UNGROUNDED' }])
    expect(answer.kind === 'quoted' || answer.suggestions.length > 0).toBe(true)
    expect(answer.answer + pieces.join('')).not.toContain(wrong)
  })
})

test.each([
  ['부산 출장 숙박비는 얼마인가요?', '1박에 108,000원입니다 {별표 1}.', '108천원', '108,000원'],
  [
    '서울 출장 3박 4일 숙박비는 총 얼마인가요?',
    '3박이면 396,000원입니다 {별표 1}.',
    '132천원 × 3박',
    '396,000원',
  ],
  [
    '서울 출장 2명 3박 숙박비는 총 얼마인가요?',
    '792,000원입니다 {별표 1}.',
    '132천원 × 3박 × 2명',
    '792,000원',
  ],
  [
    '서울과 부산의 숙박비 차이는 얼마인가요?',
    '24,000원입니다 {별표 1}.',
    '132천원 − 108천원',
    '24,000원',
  ],
  [
    '서울 출장 2박 3일 숙박비와 식비를 합치면 얼마인가요?',
    '357,000원입니다 {별표 1}.',
    '132천원 × 2박 + 31천원 × 3일',
    '357,000원',
  ],
  ['연차휴가를 4일 썼으면 며칠 남나요?', '11일 남습니다 {제7조}.', '15일 − 4일', '11일'],
  [
    '연차휴가와 병가를 합치면 며칠인가요?',
    '45일입니다 {제7조}{제8조}.',
    /^(15일 \+ 30일|30일 \+ 15일)$/,
    '45일',
  ],
  [
    '기본급 300만 원이면 육아휴직 중에 얼마 받나요?',
    '120만 원입니다 {제11조}.',
    '300만 원 × 40%',
    '120만 원',
  ],
  ['인수인계 기간은 며칠인가요?', '14일입니다 {제12조}.', '2주 × 7', '14일'],
  [
    'How much is the internet stipend for 6 months?',
    'It comes to $240 {remote}.',
    '$40 × 6 months',
    '$240',
  ],
])('a right calculation is given, and marked: %s', async (question, reply, formula, result) => {
  const answer = await ask(question, reply)
  expect(answer).toMatchObject({ kind: 'generated', marked: [result] })
  const [{ calculation }] = answer.facts
  expect(calculation).toMatch(formula)
  const label = /[가-힣]/.test(question) ? '계산한 값' : 'calculated'
  expect(answer.answer).toContain(`(${label}: ${calculation} = ${result}) [1]`)
})

test('a part that the model leaves out is quoted', async () => {
  const answer = await ask(
    '병가는 며칠인가요? 그리고 수습 기간은 얼마인가요?',
    '병가는 30일까지입니다 {제8조}.',
  )
  expect(answer.answer).toMatch(/^병가는 30일까지입니다\. \[1\]\n\n3개월 — .* \[2\]$/)
})

test('a follow-up is checked against its own subject', async () => {
  const history = [{ question: '서울 출장 숙박비는 얼마인가요?' }]
  const kindOf = async (reply: string) => (await ask('그럼 부산은요?', reply, { history })).kind
  expect(await kindOf('108,000원입니다 {별표 1}.')).toBe('generated')
  expect(await kindOf('132,000원입니다 {별표 1}.')).not.toBe('generated')
})

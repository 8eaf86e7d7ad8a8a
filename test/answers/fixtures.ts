import { onTestFinished } from 'vitest'
import { startChatServer } from '../support/chat-server.js'
import { createSite, OPERATOR } from '../support/site.js'

export const RULES = `---
owner: 인사팀 한서윤
updated_at: 2025-03-01
---
# 취업규칙

## 제7조(연차휴가)

① 회사는 1년간 80퍼센트 이상 출근한 직원에게 15일의 연차휴가를 준다.

② 연차휴가는 반일 단위로 나누어 쓸 수 있다.

## 제8조(병가)

직원은 한 해 30일까지 유급 병가를 쓸 수 있다.

## 제9조(숙박비)

출장 숙박비는 별표 1에 따라 회사가 지급한다.

## 별표 1

서울은 1박에 120,000원, 그 밖의 지역은 90,000원으로 한다.
`
export const AMENDED = RULES.replace('15일', '18일')
export const WITH_EXCEPTION = RULES.replace(
  '## 제8조',
  '③ 제1항에도 불구하고 수습 직원에게는 주지 아니한다.\n\n## 제8조',
)
export const restricted = (text, readers = 'hr') =>
  text.replace('---\n', `---\nreaders: [${readers}]\n`)

export const LEAVE = {
  q: '연차휴가는 며칠인가요?',
  a: '연차휴가는 15일입니다.',
  document: 'rules.md',
  quote: '연차휴가를 준다',
}
export const SICK = {
  q: '유급 병가는 며칠까지 쓸 수 있나요?',
  a: '유급 병가는 한 해 30일까지 쓸 수 있습니다.',
  document: 'rules.md',
  quote: '30일까지 유급 병가',
}

export const jsonl = (...rows) =>
  Buffer.from(rows.map((row) => (typeof row === 'string' ? row : JSON.stringify(row))).join('\n'))

/** Pairs on which the test embedder's thresholds fall near 0.5. */
export function calibrationPairs() {
  const subjects = '식대 교통비 상여금 퇴직금 출장비 교육비 통신비 경조금 학자금 숙박비'.split(' ')
  const rows = subjects.flatMap((subject) => [
    `${subject} 한도는 얼마인가요?\t${subject} 한도 얼마야\t1`,
    `${subject}를 받을 수 있나요?\t${subject}를 받을 수 없나요?\t0`,
  ])
  return Buffer.from(['q1\tq2\tsame', ...rows].join('\n'))
}

export async function answeringSite(files = {}, settings = {}, dependencies = {}) {
  const site = await createSite({ 'rules.md': RULES, ...files }, settings, dependencies)
  await site.sync()
  const { qa, answers } = site.jeongbon
  return {
    ...site,
    qa,
    answers,
    ask: (question, options = {}) => site.jeongbon.ask(question, { reader: OPERATOR, ...options }),
    async amend(text, path = 'rules.md') {
      site.write({ [path]: text })
      return site.sync()
    },
    states: async () =>
      Object.fromEntries((await qa.list()).answers.map(({ answer, state }) => [answer, state])),
  }
}

export async function generatingSite(reply, files = {}, settings = {}) {
  const chat = await startChatServer(reply)
  onTestFinished(() => chat.close())
  const llm = { model: 'scripted', url: chat.url, ...settings.llm }
  const site = await answeringSite(files, { search: { rewrite: 'none' }, ...settings, llm })
  return { ...site, chat, prompt: () => chat.requests.at(-1).messages.at(-1).content }
}

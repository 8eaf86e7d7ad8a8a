import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { createAnalyser, EMPTY_DICTIONARY } from '../../src/analysis/analyser.js'
import { packageFile } from '../../src/support/package-file.js'
import { readPairs } from '../../src/verified/gate/pairs.js'
import { isRewording } from '../../src/verified/gate/rewording.js'
import {
  answeringSite,
  calibrationPairs,
  jsonl,
  LEAVE,
  RULES,
  restricted,
  SICK,
} from '../answers/fixtures.js'
import { as } from '../support/site.js'

const analyser = createAnalyser(EMPTY_DICTIONARY)
const REWORDED = '1년에 연차 며칠 나와요?'
const YEARLY = { ...LEAVE, a: '1년간 80퍼센트 이상 출근하면 연차휴가는 15일입니다.' }

test.each([
  ['월급 언제 들어와요?', '급여는 언제 지급되나요?', true],
  ['사표는 언제까지 내면 돼요?', '사직서는 언제까지 내야 하나요?', true],
  ['야근 밥값 얼마까지 나와요?', '야근하면 식대는 얼마인가요?', true],
  ["What's the deadline for a SEV1 postmortem?", 'When is the postmortem due for a SEV1?', true],
  ['급여는 어디로 지급되나요?', '급여는 언제 지급되나요?', false],
  ['급여는 언제 오르나요?', '급여는 언제 지급되나요?', false],
  ['회비는 얼마 내나요?', '회비는 얼마 받나요?', false],
  ['출산휴가는 며칠이에요?', '배우자 출산휴가는 며칠인가요?', false],
  ['배우자 출산휴가는 며칠이에요?', '출산휴가는 며칠인가요?', false],
  ['파트장은 징계 가능해요?', '파트장을 징계할 수 있나요?', false],
  ['When is the postmortem due for a SEV2?', 'When is the postmortem due for a SEV1?', false],
])('%s for %s: %s', (asked, question, expected) => {
  expect(isRewording(asked, { question, answer: '' }, analyser)).toBe(expected)
})

test.each(['data/workplace-pairs.tsv', 'test/verified/gate/open-question-pairs.tsv'])(
  'no near miss of %s is a rewording, either way round',
  (name) => {
    const passes = (asked, question) => isRewording(asked, { question, answer: '' }, analyser)
    const near = readPairs(readFileSync(packageFile(name))).filter(({ same }) => !same)
    expect(near.filter(({ q1, q2 }) => passes(q1, q2) || passes(q2, q1))).toEqual([])
  },
)

test.each([{}, { embedding: 'none' }])(
  'a rewording gets the answer with its question, and a near miss does not (%j)',
  async (settings) => {
    const site = await answeringSite({ 'rules.md': restricted(RULES) }, settings)
    await site.qa.import(jsonl(YEARLY, SICK))
    const given = await site.ask(REWORDED)
    expect(given).toMatchObject({
      ...{ path: 'gate_hint', kind: 'verified', citations: [{ clause: '제7조' }] },
      verified: { question: LEAVE.q, author: null },
    })
    expect(given.answer).toBe(`${YEARLY.a}\n\n“${LEAVE.q}”에 대해 작성된 답변입니다.`)
    expect((await site.ask('계약직은 연차 며칠 나와요?')).kind).not.toBe('verified')
    expect((await site.ask(REWORDED, { reader: as('kim') })).answered).toBe(false)

    await site.amend(restricted(RULES.replace('15일', '18일')))
    expect((await site.ask(REWORDED)).answer).not.toContain('15일')
  },
)

test('an earlier question in the history costs no verified answer', async () => {
  const site = await answeringSite()
  await site.qa.import(jsonl(YEARLY, SICK, { ...SICK, q: '병가 한도는?' }))
  await site.qa.calibrate(calibrationPairs())
  const history = [{ question: '출장 숙박비는 누가 지급하나요?' }]
  for (const asked of [
    LEAVE.q,
    `그럼 ${LEAVE.q}`,
    `그리고 ${REWORDED}`,
    '병가 한도는?',
    '그럼 병가 한도는요?',
  ]) {
    expect((await site.ask(asked, { history })).kind, asked).toBe('verified')
  }
  expect((await site.ask('그럼 연차휴가는요?', { history })).kind).not.toBe('verified')
})

import { describe, expect, test } from 'vitest'
import { struckIn } from '../../src/verified/struck/struck.js'
import { answeringSite, jsonl } from '../answers/fixtures.js'

const TABLE = `| 사유 | 휴가 | 경조금 |
| --- | --- | --- |
| 본인 결혼 | 5일 | 50만 원 |
| 부모 사망 | 5일 | 50만 원 |`
const LIST = '경조휴가는 본인 결혼 5일, 부모 사망 5일로 한다.'
const RATES = '| 지역 | 임원 | 직원 등 |\n| --- | --- | --- |\n| 서울 | 120,000 | 120,000 |'
const TRIPS = '① 해외 출장은 대표이사가 승인한다.\n② 겸직은 대표이사가 허가한다.'
const OFFICE = 'Everyone works in the office on Wednesdays. Lunch is served on Wednesdays.'
const LEAVE = '회사는 직원에게 십오 일의 연차휴가를 준다. 신청은 3일 전까지 한다.'
const struck = (before, from, to, question, answer) =>
  struckIn({ question, answer }, { before, after: before.replace(from, to), quote: '' })

describe('after an amendment', () => {
  test.each([
    [TABLE, '5일', '7일', '결혼하면 며칠 쉬나요?', '5일입니다.', '5일'],
    [TABLE, '5일', '7일', '결혼휴가는 며칠인가요?', '오 일입니다.', /5 ?일/],
    [TABLE, '5일', '7일', '경조휴가는?', '본인 결혼은 5일이고, 부모 사망은 5일입니다.', '5일'],
    [TABLE, '5일', '7일', '며칠 쉬나요?', '5일입니다.', '5일'],
    [TABLE, '5일', '5주', '결혼하면 며칠 쉬나요?', '닷새입니다.', '5일'],
    [TABLE, '5일', '7일', '본인 결혼 휴가는 5일인가요?', '네, 본인 결혼 휴가입니다.', '5일'],
    [TABLE, /\| 본인.*\n/, '', '결혼하면 경조금은 얼마인가요?', '500,000원입니다.', '500000원'],
    [LIST, '5일', '7일', '결혼 휴가는 며칠인가요?', '본인 결혼은 5일입니다.', '5일'],
    ['결혼은 5일, 사망은 3일', /5(.*)3/, '3$15', '결혼은 며칠?', '결혼은 5일입니다.', /5일|결혼/],
    [RATES, '120,000', '150,000', '임원의 서울 숙박비는 얼마인가요?', '12만 원', '12만'],
    [LEAVE, '십오', '이십', '연차는 며칠인가요?', '연차휴가는 십오 일입니다.', /15 ?일/],
    [LEAVE, '십오 일', '18일', '연차는 며칠인가요?', '연차휴가는 열닷새입니다.', '15일'],
    [
      TRIPS,
      '대표이사가',
      '본부장이',
      '해외 출장은 누가 승인하나요?',
      '대표이사입니다.',
      '대표이사',
    ],
    [TRIPS, '대표이사가', '본부장이', '출장 결재는?', '대표이사승인을 받습니다.', '대표이사'],
    [TRIPS, '대표이사가', '본부장이', '출장은 대표이사가 승인하나요?', '승인합니다.', '대표이사'],
    ['팀장이 승인한다.', '팀장', '부팀장', '누가 승인하나요?', '팀장님이 승인합니다.', '팀장'],
    ['급여는 매주 금요일에 준다.', '금요일', '목요일', '언제?', '금요일마다 줍니다.', '금요일'],
    [OFFICE, 'Wednesdays', 'Thursdays', 'Which day is the office day?', 'Wednesday.', 'wednesday'],
    [OFFICE, 'Wednesdays', 'Thursdays', 'Is Wednesday an office day?', 'Yes.', 'wednesday'],
    ['Leave is fifteen days.', 'fifteen', 'twenty', 'Do I get 15 days?', 'Yes, you do.', '15'],
  ])('%#: the struck value is found', (before, from, to, question, answer, value) => {
    expect(struck(before, from, to, question, answer).join()).toMatch(value)
  })

  test.each([
    [TABLE, '5일', '7일', '부모님 사망 시 며칠 쉬나요?', '5일입니다.'],
    [TABLE, '5일', '7일', '결혼 경조금은 얼마인가요?', '본인 결혼 경조금은 50만 원입니다.'],
    [TABLE, '5일', '7일', '경조휴가는?', '본인 결혼은 7일이고, 부모 사망은 5일입니다.'],
    [TABLE, '5일', '7일', '결혼 휴가는 5일인가요?', '아니요, 본인 결혼은 7일입니다.'],
    [TABLE, /(\| 본인.*)\n(.*)/, '$2\n$1', '결혼하면 며칠 쉬나요?', '본인 결혼은 5일입니다.'],
    [LIST, '5일', '7일', '부모 사망 휴가는 며칠인가요?', '경조휴가는 5일입니다.'],
    [RATES, /120,000 \|$/, '90,000 |', '임원의 서울 숙박비는 얼마인가요?', '12만 원'],
    [LEAVE, '십오 일', '15일', '연차는 며칠인가요?', '연차휴가는 십오 일입니다.'],
    [LEAVE, '연차휴가', '연차 휴가', '연차는 며칠인가요?', '연차휴가는 15일입니다.'],
    [LEAVE, /직원(.*)준다/, '근로자$1부여한다', '연차는?', '직원에게 연차휴가 15일을 줍니다.'],
    [LEAVE, '3일', '5일', '연차는 며칠인가요?', '연차휴가는 15일입니다.'],
    [TRIPS, '대표이사가', '본부장이', '겸직은 누가 허가하나요?', '대표이사가 허가합니다.'],
    [TRIPS, '대표이사가', '본부장이', '출장은 대표이사가 승인하나요?', '본부장이 승인합니다.'],
    [TRIPS, '대표이사가', '본부장이', '출장 승인은 누가?', '대표이사가 아니라 본부장입니다.'],
    ['팀장이 승인한다.', '팀장', '부팀장', '누가 승인하나요?', '부팀장이 승인합니다.'],
    [OFFICE, 'Wednesdays', 'Thursdays', 'When is lunch served?', 'On Wednesdays.'],
    [OFFICE, 'Wednesdays', 'Thursdays', 'Is Wednesday an office day?', 'No, Thursday is.'],
  ])('%#: an answer that still holds passes', (before, from, to, question, answer) => {
    expect(struck(before, from, to, question, answer)).toEqual([])
  })
})

test('a struck value goes live neither by approval, an edit, a new answer nor an import', async () => {
  const rules = `# 경조 규정\n\n## 제3조(경조휴가)\n\n${TABLE}\n`
  const site = await answeringSite({ 'rules.md': rules })
  const evidence = [{ document: 'rules.md', quote: '본인 결혼' }]
  const draft = {
    question: '결혼 휴가는 며칠인가요?',
    answer: '본인 결혼 휴가는 5일입니다.',
    evidence,
  }
  const wedding = await site.qa.add(draft)
  const funeral = await site.qa.add({
    question: '부모 사망 휴가는?',
    answer: '5일입니다.',
    evidence,
  })
  await site.amend(rules.replace('5일', '7일'))

  const refusal = { code: 'ANSWER_UNSUPPORTED', message: expect.stringContaining('struck "5일"') }
  await expect(site.qa.approve(wedding.id)).rejects.toMatchObject(refusal)
  await expect(site.qa.edit(wedding.id, { answer: '휴가는 5일' })).rejects.toMatchObject(refusal)
  await expect(site.qa.edit(wedding.id, { evidence })).rejects.toMatchObject(refusal)
  await expect(site.qa.add(draft)).rejects.toMatchObject(refusal)
  const row = { q: draft.question, a: '결혼 휴가는 5일입니다.', ...evidence[0] }
  expect((await site.qa.import(jsonl(row))).rejections).toMatchObject([refusal])
  expect((await site.ask(draft.question)).kind).not.toBe('verified')

  expect(await site.qa.approve(funeral.id)).toMatchObject({ state: 'live' })
  const answer = '본인 결혼 휴가는 7일입니다.'
  expect(await site.qa.edit(wedding.id, { answer })).toMatchObject({ state: 'live' })
})

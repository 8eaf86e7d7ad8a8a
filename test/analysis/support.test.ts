import { describe, expect, test } from 'vitest'
import { judgeSupport, unsupportedNumbers } from '../../src/analysis/support.js'

const leave = [
  `제20조 (연차) ① 회사는 1년간 80퍼센트 이상 출근한 직원에게 15일의 유급휴가를 준다.
② 연차는 1년간 사용하지 아니하면 소멸한다. 미사용 연차는 다음 해로 이월할 수 없다.
③ 수습 직원에게는 휴가비를 지급하지 아니한다. 정규직에게는 휴가비 50,000원을 지급한다.
④ 직원은 연차를 반일 단위로 사용할 수 있다. 휴가 중 겸업은 금지한다.
⑤ 회사는 휴가 시기를 정한다. 다만, 불리한 처우를 하여서는 아니 된다.`,
]
const remote = [
  `Employees may work remotely up to three days a week. Contractors are not eligible for the
home office allowance. The company reimburses internet costs of $40 a month. Personal devices
must not be used for customer data.`.replaceAll('\n', ' '),
]

describe('judgeSupport', () => {
  test.each([
    ['1년간 80% 이상 출근하면 15일의 유급휴가를 받습니다.', leave],
    ['15일입니다.', leave],
    ['아니요, 미사용 연차는 이월할 수 없습니다. [1]', leave],
    ['미사용 연차는 이월이 안 됩니다.', leave],
    ['1년 동안 쓰지 않은 연차는 소멸됩니다.', leave],
    ['정규직에게는 휴가비 5만 원을 지급합니다.', leave],
    ['수습 직원에게는 휴가비가 지급되지 않습니다.', leave],
    ['네, 연차는 반일 단위로 쓸 수 있어요.', leave],
    ['휴가 중에는 겸업할 수 없습니다.', leave],
    ['You can work remotely up to 3 days a week.', remote],
    ["No, contractors aren't eligible for the allowance.", remote],
    ['Internet costs of $40 a month are reimbursed.', remote],
  ])('accepts %s', (answer, evidence) => {
    const { supported, groundedness, reason } = judgeSupport(answer, evidence)
    expect({ supported, reason }).toEqual({ supported: true, reason: undefined })
    expect(groundedness).toBeGreaterThanOrEqual(0.5)
  })

  test.each([
    ['연차는 20일입니다.', leave, /20일/],
    ['연차는 15개월입니다.', leave, /15개월/],
    ['80% 미만 출근한 직원에게 15일을 줍니다.', leave, /< 80%/],
    ['미사용 연차는 다음 해로 이월할 수 있습니다.', leave, /opposite/],
    ['미사용 연차는 이월 가능합니다.', leave, /opposite/],
    ['연차는 소멸하지 않습니다.', leave, /opposite/],
    ['수습 직원에게도 휴가비를 지급합니다.', leave, /opposite/],
    ['정규직에게는 휴가비를 지급하지 않습니다.', leave, /opposite/],
    ['연차는 반일 단위로 사용할 수 없습니다.', leave, /opposite/],
    ['연차는 반일 단위로 쓸 수 없습니다.', leave, /opposite/],
    ['1년간 80% 이상 출근한 직원에게 유급휴가를 주지 않습니다.', leave, /opposite/],
    ['수습 직원도 휴가비를 받습니다.', leave, /opposite/],
    ['회사는 휴가 시기를 정하지 않습니다.', leave, /opposite/],
    ['불리한 처우를 해도 됩니다.', leave, /opposite/],
    ['휴가 중 겸업은 가능합니다.', leave, /opposite/],
    ['주차장은 본관 뒤편에서 무료로 이용합니다.', leave, /Too few/],
    [
      '출근한 직원에게 1년간 15일의 유급휴가를 준다. 항공권과 호텔도 제공됩니다.',
      leave,
      /Sentence 2/,
    ],
    ['네, 가능합니다.', leave, /nothing/],
    ['', leave, /nothing/],
    ['You can work remotely up to four days a week.', remote, /4 days/],
    ['Contractors are eligible for the home office allowance.', remote, /opposite/],
    ['The company does not reimburse internet costs.', remote, /opposite/],
    ['Personal devices may be used for customer data.', remote, /opposite/],
  ])('rejects %s', (answer, evidence, reason) => {
    expect(judgeSupport(answer, evidence)).toMatchObject({
      supported: false,
      reason: expect.stringMatching(reason),
    })
  })

  test('lets an answer repeat the words of its question, but not its numbers', () => {
    const question = '신입 개발자 인턴도 20일 쉬나요?'
    expect(judgeSupport('신입 개발자 인턴도 15일입니다.', leave).supported).toBe(false)
    expect(judgeSupport('신입 개발자 인턴도 15일입니다.', leave, question).supported).toBe(true)
    expect(judgeSupport('인턴도 20일입니다.', leave, question).supported).toBe(false)
  })
})

test.each([
  ['1억 2천만 원', '120,000,000원', []],
  ['3만 5천 원', '35000원', []],
  ['50%를 가산합니다 [2]', '100분의 50 이상을 가산', []],
  ['사흘', '3일', []],
  ['2024년 3월 1일', '2024. 3. 1.', []],
  ['오후 6시', '18:00', []],
  ['제2항', '② 본문', []],
  ['1. 신청\n2. 승인', '신청하고 승인한다', []],
  ['70,000원', '| 숙박비(원) | 70,000 |', []],
  ['twenty-five days', '25 days', []],
  ['No one may enter.', 'Entry is closed.', []],
  ['1.5일', '15일', ['1.5일']],
  ['5일', '15일, 제5조', ['5일']],
  ['5천 원', '5만 원', ['5천 원']],
  ['3일', '1. 가\n2. 나\n3. 다', ['3일']],
  ['3일', '1\\. 가\n3\\. 다', ['3일']],
])('the numbers of %j that %j lacks are %j', (answer, evidence, numbers) => {
  expect(unsupportedNumbers(answer, [evidence])).toEqual(numbers)
})

import { expect, test } from 'vitest'
import { createAnalyser } from '../../../src/analysis/analyser.js'
import { askedBy } from '../../../src/analysis/meaning/asked.js'
import { checkAnswer } from '../../../src/analysis/meaning/check.js'
import { valuesIn } from '../../../src/analysis/meaning/values.js'
import { wordingOf } from '../../../src/analysis/meaning/wording.js'

test.each([
  ['연차는 며칠인가요?', 'duration'],
  ['육아휴직 기간은 얼마인가요?', 'duration'],
  ['숙박비 얼마까지 돼요', 'money'],
  ['야근하면 몇프로 더 줘요', 'percent'],
  ['점심시간 몇시부터임', 'clock'],
  ['월급날이 며칠이에요?', 'when'],
  ['출장은 누가 승인하나요?', 'person'],
  ['괴롭힘은 어디에 신고하나요?', 'place'],
  ['징계 종류는 뭐가 있나요?', 'list'],
  ['반차도 쓸 수 있나요?', 'whether'],
  ['얼마 전에 입사했습니다. 병가를 쓸 수 있나요?', 'whether'],
  ['How many sick days do I get?', 'duration'],
  ['Can I work from abroad when I am on call?', 'whether'],
  ['how do I reset my password', 'steps'],
])('%s asks for: %s', (question, type) => {
  expect(askedBy(question).type).toBe(type)
})

test('finds values by type, and takes no article number for one', () => {
  const text = '제7조에 따라 매월 25일 오후 2시에 1억 3,000만 원의 50퍼센트를 3년 6개월간 준다.'
  expect(valuesIn(text).map(({ type, start, end }) => [type, text.slice(start, end)])).toEqual([
    ['when', '매월 25일'],
    ['clock', '오후 2시'],
    ['money', '1억 3,000만 원'],
    ['percent', '50퍼센트'],
    ['duration', '3년 6개월'],
  ])
})

test('takes compounds apart, with or without spaces', () => {
  const wordsOf = (text) => wordingOf(text).words.map((word) => word.text)
  expect(wordsOf('해외출장숙박비는')).toEqual(wordsOf('해외 출장 숙박비'))
})

test.each([
  ['출산휴가는 며칠인가요?', '임신 중인 직원에게 90일의 출산전후휴가를 준다.'],
  ['월급 언제 들어와요?', '임금은 매월 25일에 지급한다.'],
  ['How many sick days do I get?', '직원은 한 해 30일까지 유급 병가를 쓸 수 있다.'],
  ['장인어른 돌아가시면 휴가 며칠?', '배우자의 부모가 사망하면 5일의 휴가를 준다.'],
  ['부산 출장 호텔 얼마까지?', '광역시 출장의 숙박비는 10만원까지 지급한다.'],
])('%s is answered by: %s', (question, text) => {
  expect(checkAnswer(question, { text })).toMatchObject({ passes: true })
})

test.each([
  ['출산휴가는 며칠인가요?', '배우자 출산휴가는 20일로 한다.'],
  ['배우자 출산휴가는 며칠인가요?', '출산휴가는 90일로 한다.'],
  ['육아휴직 기간은 얼마인가요?', '수습 기간은 3개월로 한다.'],
  ['이모 돌아가시면 경조금 얼마예요?', '부모가 사망하면 경조금 100만원을 준다.'],
  ['식대는 얼마예요?', '인턴의 식대는 월 10만원이다.'],
  ['What is the hotel cap for London?', 'Hotels in Tokyo are capped at JPY 23,000.'],
  ['주차비는 얼마예요?', '도서 구입비는 월 4만원까지 지원한다.'],
])('%s is on another subject than: %s', (question, text) => {
  expect(checkAnswer(question, { text })).toMatchObject({ hasType: true, hasSubject: false })
})

test('wants a value of the type that was asked for, in the text itself', () => {
  const evidence = { text: '병가를 쓰려면 진단서를 낸다.', context: '병가는 30일이다.' }
  expect(checkAnswer('병가는 며칠인가요?', evidence)).toMatchObject({
    hasType: false,
    hasSubject: true,
  })
  expect(checkAnswer('병가에 진단서가 필요한가요?', evidence).passes).toBe(true)
})

test("knows the company's own synonyms", () => {
  const analyser = createAnalyser({ terms: [], synonyms: [['쿼카', '복지포인트']] })
  const evidence = { text: '복지포인트는 연 100만원이다.' }
  expect(checkAnswer('쿼카 얼마예요?', evidence).passes).toBe(false)
  expect(checkAnswer('쿼카 얼마예요?', evidence, analyser).passes).toBe(true)
})

import { expect, test } from 'vitest'
import { quantitiesIn } from '../../src/analysis/quantities.js'

const read = (text) => quantitiesIn(text).map(({ value, unit }) => `${value} ${unit ?? ''}`.trim())

test.each([
  [
    '300000 won',
    '30만원|30만 원|30 만원|300,000원|삼십만 원|삼십만원을|삼십 만 원|300천원|3십만원',
  ],
  ['300000 won', '금삼십만원정|일금 삼십만 원|KRW 300,000|₩300,000|￦300,000|300k won|３０만원'],
  ['30000000 won', '3천만원|3,000만 원|삼천만 원|30백만원|30,000천원|0.3억 원|30 million won'],
  ['150000000 won', '1억 5천만 원|1억5000만원|1.5억원|일억 오천만 원|1억 오천만 원|KRW 150m'],
  ['35000 won', '3만 5천 원|3만5천원|3만 5,000원|삼만 오천 원|3.5만원|3만 오천원'],
  ['3500000 won', '3백5십만원|3백 50만 원|삼백오십만 원|3백오십만원'],
  ['123456789 won', '1억 2,345만 6,789원|일억 이천삼백사십오만 육천칠백팔십구 원'],
  ['10000 won', '만 원|만원짜리|일만 원|1만원'],
  ['1200000000000 won', '1조 2천억 원|1.2조 원'],
  ['1500 dollar', '$1.5k|US$1,500|USD 1500|1,500 dollars|천오백 달러|fifteen hundred dollars'],
  ['3000000', '3 million|three million|300만|삼백만|3백만'],
  ['150000000', '1억 5천|1억5천만'],
  ['30 day', '삼십 일|삼십일 이내|thirty days'],
  ['15 day', '십오일|십오 일'],
  ['21 day', '이십일 일'],
  ['24 month', '이십사 개월'],
])('%s: %s', (expected, spellings) => {
  for (const text of spellings.split('|')) expect([text, ...read(text)]).toEqual([text, expected])
})

test.each([
  ['사원과 일원, 구원, 만일 천만에요 오만한 이만 줄입니다 만 원칙 십분 백분율', []],
  ['(단위: 천원) 금액(백만원)', []],
  ['제3조 원칙, 제5조 원의', ['3 article', '5 article']],
  ['10일만 쉰다', ['10 day']],
  ['2024 만료', ['2024']],
  ['1. 만 60세', ['1', '60 year']],
  ['10만 20만 원', ['100000', '200000 won']],
  ['5만 3일', ['50000', '3 day']],
  ['5km, 3m, 10kg', ['5 distance', '3', '10']],
  ['3 천안 지점, 2백신', ['3', '2']],
])('does not misread %s', (text, expected) => {
  expect(read(text)).toEqual(expected)
})

test('finds a bound on either side of the currency', () => {
  const bounds = quantitiesIn('up to KRW 300,000, 삼십만 원 초과').map(({ bound }) => bound)
  expect(bounds).toEqual(['<=', '>'])
})

test.each([
  ['십오 일입니다', [15]],
  ['삼 개월, 일 년, 이십일 일', [3, 1, 21]],
  ['오십만 원과 일억 이천만원', [500_000, 120_000_000]],
  ['열두 시간, 스무 명, 열다섯 일, 열하루', [12, 20, 15, 11]],
  ['one hundred and twenty days', [120]],
  ['만일 사원이 이 일을 구분하면 일일 이월', []],
])('reads the numbers in words of %s', (text, values) => {
  expect(quantitiesIn(text).map(({ value }) => value)).toEqual(values)
})

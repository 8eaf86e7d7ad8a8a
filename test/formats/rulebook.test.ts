import { expect, test } from 'vitest'
import { contentOf, headingsOf } from './text/read.js'

const inPlainText = (text: string) => headingsOf(text, 'rules.txt')

test.each([
  ['제7조의2(병가) 병가는 60일이다.', '제7조의2(병가)'],
  ['제 7 조 【휴가】 휴가는 15일이다.', '제 7 조 【휴가】'],
  ['제７조（휴가） 휴가는 15일이다.', '제７조（휴가）'],
  ['제7조 휴가 ① 휴가는 15일이다.', '제7조 휴가'],
  ['제2장 근로시간과 휴식', '제2장 근로시간과 휴식'],
  ['부    칙 <2024. 1. 1.>', '부 칙 <2024. 1. 1.>'],
  ['[별표 2] 여비 지급표 (제5조 관련)', '[별표 2] 여비 지급표 (제5조 관련)'],
  ['■ 여비규정 [별지 제3호서식]', '■ 여비규정 [별지 제3호서식]'],
  ['별표 1', '별표 1'],
  ['Article 4. Leave. Staff may rest.', 'Article 4. Leave.'],
])('%s opens a section', (line, heading) => {
  expect(inPlainText(`앞 문장이다.\n${line}\n뒤 문장이다.`)).toEqual([heading])
})

test.each([
  '제7조의 2항에 따라 신청한다.',
  '제7조(휴가)에 따른 신청은',
  '제7조 및 제8조를 준용한다.',
  '제7조 제2항의 휴가',
  '제1장 총칙 ........ 3',
  '부칙 제2조에 따른 경과조치',
  '별표 1에 따른 금액을',
  '별표 9 제2호에 따른',
  '별표 3 비고 중 "부장"을 "팀장"으로',
  '별지 제2호서식의 신청서를',
  '금액은 다음의\n별표 1 여비 지급표에\n따른다.',
  '제5조를 다음과 같이 한다.\n\n제5조(여비) 여비는 실비로 한다.',
  '별표 1을 다음과 같이 한다.\n\n[별표 1]',
  'Leave is granted under\nArticle 4 (Leave)',
  'Article 4 applies to everyone.',
])('%j only refers to one', (text) => {
  expect(inPlainText(text)).toEqual([])
})

test('a table of contents makes no sections', () => {
  const contents = '제1장 총칙\n제1조(목적)\n제2조(범위)'
  const body = '제1장 총칙\n제1조(목적) 정한다.\n제2조(범위) 적용한다.'
  expect(inPlainText(`${contents}\n\n${body}`)).toEqual(contents.split('\n'))
})

test('numbered headings nest by kind, however a file styles them', () => {
  const plain = contentOf('제1장 총칙\n제1절 통칙\n제1조(목적) 정한다.\n제2장 휴가\n쉰다.', 'a.txt')
  const styled = contentOf(
    '# 제1장 총칙\n# 제1절 통칙\n**제1조(목적)** 정한다.\n### 제2장 휴가\n쉰다.',
  )
  expect(styled).toEqual(plain)
  expect(plain.spans.flatMap(({ level }) => level ?? [])).toEqual([2, 3, 4, 2])
})

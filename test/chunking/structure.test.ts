import { expect, test } from 'vitest'
import { chunkingSchema, createChunker, DEFAULT_CHUNKING } from '../../src/chunking/chunker.js'
import { embeddedInput } from '../../src/chunking/types.js'
import { toContent } from '../../src/formats/content.js'
import { contentOf, withCode } from '../formats/text/read.js'
import { chunksOf } from './pages.js'

const RULES = `제1장 총칙
제1조(목적) 근로조건을 정한다.
제2장 휴가
제1절 연차
제7조(휴가) 휴가는 15일이다.
제7조의 2항에 따라 신청한다.
제7조의2(병가) 병가는 60일이다.
제72조 삭제
부칙
제1조(시행일) 공포한 날부터 시행한다.
[별표 1] 경조 휴가
결혼은 5일이다.`

test.each(['rules.txt', 'rules.md'])('each clause of %s is cited by its own name', (name) => {
  expect(
    chunksOf(RULES, { name }).map(({ clause, headingPath }) => [clause, ...headingPath]),
  ).toEqual([
    ['제1조', '제1장 총칙', '제1조(목적)'],
    ['제7조', '제2장 휴가', '제1절 연차', '제7조(휴가)'],
    ['제7조의2', '제2장 휴가', '제1절 연차', '제7조의2(병가)'],
    ['제72조', '제2장 휴가', '제1절 연차', '제72조 삭제'],
    ['부칙 제1조', '부칙', '제1조(시행일)'],
    ['별표 1', '[별표 1] 경조 휴가'],
  ])
})

test('several 부칙 are told apart', () => {
  const page = ['<제10호, 2020.1.1>', '(2021. 3. 1.)', ''].map(
    (note) => `부칙 ${note}\n제1조(시행일) 곧 시행한다.`,
  )
  expect(chunksOf(page.join('\n')).map(({ clause }) => clause)).toEqual([
    '부칙(제10호, 2020.1.1) 제1조',
    '부칙(2021. 3. 1.) 제1조',
    '부칙(3) 제1조',
  ])
})

test('a long article parts between 항, keeps 호 with their lead-in, and stays one section', () => {
  const clause = (marker: string) =>
    [
      `${marker} 다음 각 호와 같다.`,
      ...[1, 2, 3].map((n) => `${n}. ${'휴가 신청 '.repeat(12)}사유`),
    ].join('\n')
  const page = `제5조(휴가) ${clause('①')}\n${clause('②')}`
  const chunks = chunksOf(page, { name: 'rules.txt' })
  expect(chunks.map(({ text }) => text)).toEqual([clause('①'), clause('②')])
  const section = { sectionStart: 0, sectionEnd: contentOf(page, 'rules.txt').text.length }
  expect(chunks).toMatchObject([section, section])
})

test('a long table is cut between rows, and each piece has its header and heading', () => {
  const rows = Array.from({ length: 200 }, (_, n) => `| 도시${n} | ${n}만 원 |`)
  const chunks = chunksOf(`## 여비\n\n| 지역 | 숙박비 |\n|-|-|\n${rows.join('\n')}`)
  expect(chunks.length).toBeGreaterThan(2)
  for (const { text, context } of chunks) {
    expect([context, text.split('\n')[0]]).toEqual(['여비', '| 지역 | 숙박비 |'])
  }
  expect(chunks.flatMap(({ text }) => text.split('\n').slice(1))).toEqual(rows)
})

test('code that fits is not cut, and stays with the sentence that introduces it', () => {
  const code = 'function leave() {\n\n  return 15\n}'
  const chunks = chunksOf(
    `${'설명이 길다. '.repeat(45)}\n\n${'이렇게 씁니다. '.repeat(10)}\n\n~~~\n${code}\n~~~`,
  )
  expect(chunks.map(({ text }) => text)).toContain(
    `${'이렇게 씁니다. '.repeat(10).trim()}\n\n${code}`,
  )
})

test('a paragraph that is too long is cut between sentences, with overlap', () => {
  const chunks = chunksOf(
    Array.from({ length: 90 }, (_, n) => `${n}번째 문장은 여기서 끝난다.`).join(' '),
  )
  expect(chunks.length).toBeGreaterThan(2)
  for (const [at, { text, start }] of chunks.entries()) {
    expect(text).toMatch(/^\d+번째.*다\.$/)
    if (at > 0) expect(start).toBeLessThan(chunks[at - 1]?.end ?? 0)
  }
})

test('3,000 syllables with no punctuation fit a small window, to the last word', () => {
  const chunks = chunksOf(`## 제목\n\n${'가나다'.repeat(1000)}끝표지`, {
    fits: (input) => input.length <= 120,
  })
  expect(Math.max(...chunks.map((chunk) => embeddedInput(chunk).length))).toBeLessThanOrEqual(120)
  expect(chunks.at(-1)).toMatchObject({ context: '제목', text: expect.stringMatching(/끝표지$/) })
})

test('a chunk has the page on which it starts', () => {
  const content = toContent(
    [1, 2].map((page) => ({ kind: 'paragraph', text: `제${page}조(가) 나다.`, page })),
  )
  expect(createChunker(DEFAULT_CHUNKING).chunk(content, () => true)).toMatchObject([
    { page: 1 },
    { page: 2 },
  ])
})

test('an empty page has no chunks, and a heading with nothing under it is one', () => {
  expect(chunksOf(' \n')).toEqual([])
  expect(chunksOf('# 공지').map(({ text }) => text)).toEqual(['공지'])
})

test('settings that cannot work are refused', () => {
  expect(() => chunkingSchema.parse({ size: 200, overlap: 200 })).toThrow(/less than size/)
  expect(() => chunksOf('본문', { fits: () => false })).toThrow(withCode('CHUNK_CANNOT_FIT'))
})

test('every setting is in the fingerprint', () => {
  const changed = Object.entries(DEFAULT_CHUNKING).map(([key, value]) => ({
    ...DEFAULT_CHUNKING,
    [key]: value + 1,
  }))
  const fingerprints = [DEFAULT_CHUNKING, ...changed].map(
    (settings) => createChunker(settings).fingerprint,
  )
  expect(new Set(fingerprints).size).toBe(fingerprints.length)
})

import { expect, test } from 'vitest'
import { queriesIn } from '../../../src/search/rewrite/reply.js'

test.each([
  '임금 체불\n지연이자',
  '1. 임금 체불\r\n2) 지연이자\n',
  'Sure! Here are the queries:\n\n- "임금 체불"\n- **지연이자**\n\nLet me know if you need more.',
  '다음은 검색어입니다.\n검색어 1: 임금 체불\n검색어 2: 지연이자\n도움이 되었으면 좋겠습니다.',
  '```text\n임금 체불\n임금  체불\n지연이자\n```',
  '월급 밀렸어요?\n임금 체불\n지연이자',
])('reads the queries of %j', (reply) => {
  expect(queriesIn(reply, '월급 밀렸어요')).toEqual(['임금 체불', '지연이자'])
})

test('keeps a number that begins a query, and at most three queries', () => {
  const reply = '1.5배 가산 임금\n30만원 지출\n예비군 훈련\n넷째'
  expect(queriesIn(reply, '')).toEqual(['1.5배 가산 임금', '30만원 지출', '예비군 훈련'])
})

test('a reply that repeats the question is no fault', () => {
  expect(queriesIn('임금 체불', '임금 체불?')).toEqual([])
})

test.each([
  '1.\n2.\n---',
  "I'm sorry, but I can't help with that.",
  '죄송하지만 답변할 수 없습니다.',
  'Okay, the user is asking about wages.\nLet me think about it.',
  '{"queries": ["임금 체불"]}',
  '임금 체불 '.repeat(80),
  [...'가나다라마바사'].map((name) => `${name} 규정`).join('\n'),
])('refuses %j', (reply) => {
  expect(() => queriesIn(reply, '월급')).toThrow(
    expect.objectContaining({ code: 'REWRITE_UNUSABLE' }),
  )
})

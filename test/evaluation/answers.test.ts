import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { shareOf } from '../../src/evaluation/metrics.js'
import { verdictOf } from '../../src/evaluation/verdict.js'
import { answeringSite, jsonl } from '../answers/fixtures.js'
import { OPERATOR } from '../support/site.js'

const QUESTION = {
  id: '1',
  text: '?',
  relevant: { 'a.md': 1 },
  must: [['5일', '닷새'], ['유급 휴가']],
}

test.each([
  ['유급휴가는 5 일이다. [1]', ['a.md'], 'right'],
  ['닷새의 유급 [1]휴가', ['a.md', 'b.md'], 'right'],
  ['유급휴가는 15일이다.', ['a.md'], 'wrong'],
  ['휴가는 5일이다.', ['a.md'], 'wrong'],
  ['유급휴가는 5일이다.', ['b.md', 'a.md'], 'wrong'],
  [`유급휴가는 5일이다.${'가'.repeat(700)}`, ['a.md'], 'wrong'],
])('judges the text shown and the first citation: %#', (answer, documents, verdict) => {
  const citations = documents.map((document) => ({ document }))
  expect(verdictOf(QUESTION, { answered: true, answer, citations })).toBe(verdict)
})

test('an interval stays wide where a few questions all come out the same', () => {
  expect(shareOf(5, 5).low).toBeCloseTo(0.566, 3)
  expect(shareOf(42, 132)).toMatchObject({
    low: expect.closeTo(0.245, 3),
    high: expect.closeTo(0.402, 3),
  })
})

test('scores a set by kind, with its history, and reports a bad line', async () => {
  const site = await answeringSite()
  const path = join(site.folder, 'questions.jsonl')
  const documents = ['rules.md']
  writeFileSync(
    path,
    jsonl(
      { kind: 'rule', text: '연차휴가는 며칠인가요?', documents, must: [['15일']] },
      { kind: 'rule', text: '연차휴가는 며칠인가요?', documents, must: [['16일']] },
      { kind: 'rule', text: '병가 중 급여는 몇 퍼센트인가요?', documents, must: [['30일']] },
      {
        kind: 'follow-up',
        text: '그건 며칠이에요?',
        history: ['병가가 있나요?'],
        documents,
        must: ['30일'],
      },
      { kind: 'none', text: '주차장은 어디인가요?', documents: [], must: [] },
      { text: '연차', documents, must: '15일' },
    ),
  )
  const report = await site.answers.evaluate(path, { reader: OPERATOR })
  expect(report.perQuestion.map(({ verdict }) => verdict)).toEqual([
    'right',
    'wrong',
    'refused',
    'right',
    'rightly_refused',
  ])
  expect(report).toMatchObject({
    right: { count: 2, of: 4 },
    wrong: { count: 1, of: 3 },
    silent: { count: 1, of: 1 },
    helped: { count: 3, of: 4 },
    byKind: { rule: { right: { count: 1, of: 3 } }, 'follow-up': { right: { count: 1, of: 1 } } },
    problems: [{ message: expect.stringContaining('Line 6 needs "must"') }],
  })
})

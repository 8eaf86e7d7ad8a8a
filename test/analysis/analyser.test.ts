import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { afterAll, describe, expect, test } from 'vitest'
import { createAnalyser, dictionarySchema } from '../../src/analysis/analyser.js'
import { openEmbeddedIndex } from '../../src/indexes/embedded/index.js'
import { idOf, passage, uniqueAddress } from '../indexes/fixtures.js'

const folder = mkdtempSync(join(tmpdir(), 'jeongbon-analyser-'))
afterAll(() => rmSync(folder, { recursive: true }))

const analyserWith = (dictionary: object = {}) => createAnalyser(dictionarySchema.parse(dictionary))

/** The texts that the query finds, best first. A tie for first place fails. */
async function find(query: string, texts: string[], dictionary?: object) {
  const analyser = analyserWith(dictionary)
  const index = await openEmbeddedIndex(folder, uniqueAddress())
  await index.upsert(texts.map((text) => passage(text, { terms: analyser.terms(text) })))
  const hits = await index.search({ terms: analyser.queryTerms(query), filter: [], limit: 10 })
  await index.close()
  if (hits.length > 1) expect(hits[0]?.score).toBeGreaterThan(hits[1]?.score ?? 0)
  return hits.map(({ id }) => texts.find((text) => idOf(text) === id))
}

test.each([
  ['연차', '연차를 ERP에서 신청한다'],
  ['연차는', '연차를 ERP에서 신청한다'],
  ['erp', '연차를 ERP에서 신청한다'],
  ['ＥＲＰ', '연차를 ERP에서 신청한다'],
  ['"연\u200b차'.normalize('NFD'), '연차를 ERP에서 신청한다'],
  ['휴가', '연차유급휴가를 준다'],
  ['돈', '돈을 준다'],
  ['hr204', '서식 HR-204'],
  ['30000', '일비는 30,000원'],
  ['Approving', 'approved requests'],
  ['NOT', 'do not disturb'],
  ['休暇', '年次休暇規程'],
  ['월급', '임금을 지급한다'],
])('%s finds %s', async (query, text) => {
  expect(await find(query, [text, '무관한 글'])).toEqual([text])
})

test.each([
  ['과세 수당', '과세 수당', '비과세 수당'],
  ['비과세 수당', '비과세 수당', '과세 수당'],
  ['HR-204', '서식 HR–204를 낸다', 'HR 부서 204호'],
  ['제7조의2', '제7조의2(병가) 병가는 유급이다', '제7조(휴가) 2'],
  ['제 7 조', '제7조(휴가) 휴가는 유급이다', '제72조 7'],
  ['15일', '휴가는 15일이다', '15명 3일'],
  ['2025-01-31', '<개정 2025.1.31>', '2025.1.13 31'],
  ['C++', 'C++ 교육', 'C 교육'],
  ['병가는 어떻게 되나요?', '병가 일수와 신청 절차', '어떻게 되나요'],
])('%s prefers %s to %s', async (query, better, worse) => {
  expect((await find(query, [better, worse]))[0]).toBe(better)
})

test.each(['', '???', ' \0 '])('%j has no terms', (query) => {
  expect(analyserWith().queryTerms(query)).toEqual([])
})

test('terms suit every back end, whatever the text', () => {
  const analyser = analyserWith({ terms: ['가 a'] })
  const unit = fc.oneof(
    fc.constantFrom(...'가제조1a -.ﷺ\ud800', '𝒜𐐀'.repeat(40)),
    fc.string({ unit: 'binary' }),
  )
  const property = fc.property(fc.string({ unit, maxLength: 40 }), (text) => {
    const terms = [...analyser.terms(text), ...analyser.queryTerms(text).map(({ term }) => term)]
    expect(terms.filter((term) => !/^\S{1,64}$/.test(term) || !term.isWellFormed())).toEqual([])
  })
  fc.assert(property, { seed: 3, numRuns: 1000 })
})

test('a query has 512 terms at most', () => {
  const query = Array.from({ length: 2000 }, (_, n) => n).join(' ')
  expect(analyserWith().queryTerms(query)).toHaveLength(512)
})

describe("a company's dictionary", () => {
  test('finds a term however it is spaced', async () => {
    const texts = ['올해 선택 근무제를 새로 시행한다', '근무제 선택']
    expect((await find('선택근무제', texts))[0]).toBe(texts[1])
    expect((await find('선택근무제', texts, { terms: ['선택근무제'] }))[0]).toBe(texts[0])
  })

  test('finds synonyms both ways, and takes repeated entries', async () => {
    const dictionary = {
      terms: ['선택근무제', '선택근무제'],
      synonyms: [['선택근무제', 'Flex Time']],
    }
    expect(await find('flex time', ['선택근무제를 쓴다'], dictionary)).toHaveLength(1)
    expect(await find('선택근무제는', ['Flex time is allowed'], dictionary)).toHaveLength(1)
  })

  test('replaces the everyday words, or turns them off', () => {
    expect(analyserWith().officialTerms('월급은요')).toContain('임금')
    expect(analyserWith({ everyday: false }).officialTerms('월급')).toEqual([])
    const own = analyserWith({ everyday: { '쏘다, 턱': '접대비' } })
    expect(['제가 쐈어요', '턱을 냈다', '턱걸이', '월급'].map(own.officialTerms)).toEqual([
      ['접대비'],
      ['접대비'],
      [],
      [],
    ])
  })

  test.each([
    [{ terms: [204] }, /204 is not text/],
    [{ terms: ['--'] }, /no letter or digit/],
    [{ synonyms: [['연차', '연차']] }, /two different words/],
  ])('%j is refused by name', (dictionary, message) => {
    expect(() => analyserWith(dictionary)).toThrow(message)
  })

  test('changes the fingerprint by its content, not by its order', () => {
    const fingerprintOf = (dictionary: object) => analyserWith(dictionary).fingerprint
    const different = [
      {},
      { terms: ['가', '나'] },
      { synonyms: [['가', '나']] },
      { everyday: false },
    ]
    expect(new Set(different.map(fingerprintOf)).size).toBe(different.length)
    expect(fingerprintOf({ terms: ['나', '가', '가'] })).toBe(
      fingerprintOf({ terms: ['가', '나'] }),
    )
  })
})

import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { DEFAULT_EMBEDDING } from '../../src/models/settings.js'
import { packageFile } from '../../src/support/package-file.js'
import { as, createSite } from '../support/site.js'

const RULES = {
  'arrears.md': '# 금품 청산\n\n회사는 체불된 임금에 지연이자를 더하여 지급한다.',
  'lodging.md': '# 숙박비\n\n회사는 출장 숙박비를 실비로 지급한다.',
  'wages.md': '# 통상임금\n\n회사는 통상임금을 시간급으로 환산한다.',
}
const documentsOf = ({ hits }) => hits.map(({ document }) => document)

async function searcher(files, settings) {
  const site = await createSite(files, settings)
  await site.sync()
  return (query, options = {}) =>
    site.jeongbon.search(query, { reader: as(), explain: true, ...options })
}

describe('without an embedder', () => {
  const keywords = { embedding: 'none', dictionary: { everyday: false } }

  test('official words put the right rule first, among those that the query finds', async () => {
    const tuned = await searcher(RULES, keywords)
    // Only 회사 matches, in all three alike, so the order cannot be right for both queries.
    const plain = await searcher(RULES, { ...keywords, search: { queryModel: false } })
    for (const [query, document] of [
      ['회사가 월급을 밀렸어요', 'arrears.md'],
      ['회사가 호텔값 내주나요', 'lodging.md'],
    ]) {
      const [found, before] = [await tuned(query), await plain(query)]
      expect(found.hits[0].document).toBe(document)
      expect(documentsOf(found).sort()).toEqual(documentsOf(before).sort())
      expect(before.understood.officialWords).toEqual([])
    }
  })

  test('a guess alone finds nothing', async () => {
    const found = await (await searcher(RULES, keywords))('호텔값')
    expect(found.understood.officialWords.map(({ word }) => word)).toContain('숙박비')
    expect(found.hits).toEqual([])
  })

  test("users' own synonyms still apply", async () => {
    const dictionary = { synonyms: [['잠값', '숙박비']] }
    const search = await searcher(RULES, { ...keywords, dictionary })
    expect(documentsOf(await search('잠값'))).toEqual(['lodging.md'])
  })
})

test("another embedder's vector and configured weight stay as they are", async () => {
  const search = await searcher(RULES, { search: { vectorWeight: 0.3 } })
  expect((await search('회사가 호텔값 내주나요')).understood).toMatchObject({
    vectorTuned: false,
    weights: { keyword: 0.7, vector: 0.3 },
  })
})

describe('with the default models', () => {
  const defaults = { embedding: DEFAULT_EMBEDDING, reranker: {} }
  const company = Object.fromEntries(
    ['취업규칙.md', '출장여비규정.md', 'remote-work-policy.md', 'code-of-conduct.md'].map(
      (name) => [name, readFileSync(packageFile(`examples/company/${name}`), 'utf8')],
    ),
  )

  test('everyday and English wording finds the clause, and the weights follow it', async () => {
    const search = await searcher(company, defaults)
    const english = await search('How many sick days do I get?')
    expect(english.hits[0]).toMatchObject({
      clause: '제7조의2',
      explanation: { rerank: { rank: 1 } },
    })
    expect(english.understood.vectorTuned).toBe(true)
    expect((await search('아파서 며칠 쉬어야 하는데요')).hits[0].clause).toBe('제7조의2')

    const quoted = await search('1년간 80퍼센트 이상 출근한 직원에게 주는 연차휴가')
    expect(quoted.hits[0].clause).toBe('제7조')
    expect(english.understood.weights.vector).toBeGreaterThan(0.6)
    expect(quoted.understood.weights.vector).toBeLessThan(english.understood.weights.vector - 0.1)
    expect(quoted.degraded).toEqual([])
  })

  test('fusion: weighted keeps the configured weight', async () => {
    const search = await searcher(RULES, { ...defaults, search: { fusion: 'weighted' } })
    expect((await search('who pays for the hotel')).understood.weights.vector).toBe(0.4)
  })
})

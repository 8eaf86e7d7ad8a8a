import { expect, test } from 'vitest'
import { enqueue } from '../../src/catalog/outbox.js'
import { as, OPERATOR } from '../support/site.js'
import { AMENDED, answeringSite, jsonl, LEAVE, RULES, restricted } from './fixtures.js'

const DAY_MS = 86_400_000

test('quotes the governing clause, and after an amendment only the new wording', async () => {
  const site = await answeringSite()
  const first = await site.ask(LEAVE.q)
  expect(first).toMatchObject({ answered: true, kind: 'quoted', path: 'gate_rag' })
  expect(first.answer).toMatch(/15일의 연차휴가.*\[1\]$/s)
  expect(first.citations[0]).toMatchObject({ document: 'rules.md', clause: '제7조' })

  await site.amend(AMENDED)
  const second = await site.ask(LEAVE.q)
  expect(second.answer).toContain('18일')
  expect(JSON.stringify(second)).not.toContain('15일')
})

test('quotes the annex that a clause refers to', async () => {
  const { answer, citations } = await (await answeringSite()).ask('출장 숙박비 지급')
  expect(answer).toContain('120,000원')
  expect(citations.map(({ clause }) => clause)).toEqual(['제9조', '별표 1'])
})

test('says that no answer was found, and whom to ask', async () => {
  const site = await answeringSite()
  const answer = await site.ask('주차장 등록은 어디서 하나요?')
  expect(answer).toMatchObject({ answered: false, reason: 'weak_evidence', citations: [] })
  expect(answer.answer).toMatch(/다시 물어보세요.*인사팀 한서윤/s)
  expect(await site.ask('  ')).toMatchObject({ answered: false })
  const stranger = await site.ask(LEAVE.q, { reader: { tenant: 'other', operator: true } })
  expect(stranger).toMatchObject({ answered: false, owner: null })
})

test('a follow-up is understood from the question before it', async () => {
  const history = [{ question: LEAVE.q, answer: '99일입니다.' }]
  const { answer } = await (await answeringSite()).ask('그럼 병가는요?', { history })
  expect(answer).toContain('30일')
  expect(answer).not.toMatch(/15일|99일/)
})

test('the cache outlives the process, folds only typing, and lasts seven days', async () => {
  let now = Date.UTC(2026, 0, 1)
  const site = await answeringSite({}, {}, { now: () => now })
  const first = await site.ask('연차휴가 1.5일 되나요?')
  const { jeongbon } = await site.open()
  const pathOf = async (text) => (await jeongbon.ask(text, { reader: OPERATOR })).path

  site.embedder.texts.length = 0
  const again = await jeongbon.ask(' 연차휴가  １.５일 되나요 ', { reader: OPERATOR })
  expect(again).toEqual({ ...first, id: again.id, path: 'cache_exact' })
  expect(again.id).not.toBe(first.id)
  expect(site.embedder.texts).toEqual([])
  expect(await pathOf('연차휴가 1~5일 되나요?')).toBe('gate_rag')
  expect(await pathOf('연차휴가 15일 되나요?')).toBe('gate_rag')

  now += 7 * DAY_MS - 1
  expect(await pathOf('연차휴가 1.5일 되나요?')).toBe('cache_exact')
  now += 2
  expect(await pathOf('연차휴가 1.5일 되나요?')).toBe('gate_rag')
})

test('a cached answer reaches no other reader or filter, and no revoked reader', async () => {
  const site = await answeringSite({ 'rules.md': restricted(RULES) })
  const hr = { reader: as('hr') }
  await site.ask(LEAVE.q, hr)
  expect(await site.ask(LEAVE.q, hr)).toMatchObject({ path: 'cache_exact', answered: true })
  const nothing = { answered: false, owner: null, citations: [] }
  expect(await site.ask(LEAVE.q, { reader: as('kim') })).toMatchObject(nothing)
  expect(await site.ask(LEAVE.q, { ...hr, filters: { owner: 'x' } })).toMatchObject(nothing)
  await site.amend(restricted(RULES, 'board'))
  expect(await site.ask(LEAVE.q, hr)).toMatchObject(nothing)
})

test.each([
  [{ confidence: 0 }, true],
  [{ confidence: 1 }, false],
  [{ combined: -50 }, true],
  [{ combined: 50 }, false],
])('the threshold %j decides whether it answers', async (abstain, answered) => {
  const site = await answeringSite({ 'rules.md': RULES }, { answers: { abstain } })
  expect(await site.ask(LEAVE.q, { reader: as() })).toMatchObject({ answered })
})

test('suggestions are current and permitted, from the cache too', async () => {
  const strict = { answers: { abstain: { coverage: 1 } } }
  const site = await answeringSite({ 'rules.md': restricted(RULES) }, strict)
  const suggested = async (group) =>
    (await site.ask('연차휴가 담보 대출 금리', { reader: as(group) })).suggestions
  expect((await suggested('hr'))[0]).toMatchObject({
    document: 'rules.md',
    text: expect.stringContaining('15일'),
  })
  expect(await suggested('kim')).toEqual([])
  await site.amend(restricted(AMENDED))
  expect(JSON.stringify(await suggested('hr'))).toMatch(/^(?!.*15일).*18일/)
  await site.amend(restricted(AMENDED, 'board'))
  expect(await suggested('hr')).toEqual([])
})

test('a degraded answer is not cached', async () => {
  const site = await answeringSite()
  site.embedder.failWhen = () => 400
  expect(await site.ask(LEAVE.q)).toMatchObject({ answered: true, degraded: [{ part: 'vector' }] })
  site.embedder.failWhen = undefined
  expect(await site.ask(LEAVE.q)).toMatchObject({ path: 'gate_rag', degraded: [] })
})

test('an answer for which the gate had no vector is not cached', async () => {
  const site = await answeringSite()
  await site.qa.import(jsonl(LEAVE))
  // Search embeds another text than the gate does, since it adds the official term.
  const question = '월급은 언제 받나요?'
  let requests = 0
  site.embedder.failWhen = () => (requests++ === 0 ? 400 : undefined)
  expect((await site.ask(question)).degraded).toEqual([])
  expect((await site.ask(question)).path).toBe('gate_rag')
})

test('an answer from an index that is being written is not cached', async () => {
  const site = await answeringSite()
  const [{ sourceKey }] = await site.chunks()
  await site.workspace.catalog.write('default', (db) => enqueue(db, 'default', [sourceKey]))
  await site.ask(LEAVE.q)
  expect((await site.ask(LEAVE.q)).path).toBe('gate_rag')
  await site.sync()
  await site.ask(LEAVE.q)
  expect((await site.ask(LEAVE.q)).path).toBe('cache_exact')
})

import { join } from 'node:path'
import { expect, test } from 'vitest'
import { answeringSite, jsonl, LEAVE, restricted } from '../answers/fixtures.js'
import { as, createSite, OPERATOR } from '../support/site.js'

const question = '주차 등록은 어디서 하나요?'
const answer = '1층 안내 데스크에서 합니다.'
const PARKING = '---\n---\n# 주차 지침\n\n## 제1조(등록)\n\n주차 등록은 총무 포털에서 한다.'
const DAY_MS = 86_400_000

async function siteWithAnswer(terms = {}, files = {}) {
  const clock = { now: Date.parse('2026-01-10T03:00:00Z') }
  const site = await answeringSite(files, {}, { now: () => clock.now++ })
  const noClause = { author: '총무팀 박지훈', readers: 'everyone', ...terms }
  const added = await site.qa.add({ question, answer, noClause })
  const isGiven = async (options = {}) =>
    (await site.ask(question, options)).answer.includes(answer)
  return { ...site, clock, added, isGiven }
}

test('it says that it has no clause, who wrote it and when it is reviewed', async () => {
  const site = await siteWithAnswer()
  expect(site.added).toMatchObject({ state: 'live', evidence: [] })
  expect(await site.ask(question, { reader: as('kim') })).toMatchObject({
    ...{ kind: 'verified', path: 'gate_instant', citations: [] },
    answer: expect.stringMatching(/^1층.*근거 조항이 없는.*총무팀 박지훈.*2026-07-09/s),
    verified: { question, author: '총무팀 박지훈', reviewOn: '2026-07-09' },
  })
  expect((await site.jeongbon.maintenance.check()).problems).toEqual([])
})

test('only its readers get it, and not under a filter or for another day', async () => {
  const site = await siteWithAnswer({ readers: ['hr'] })
  expect(await site.isGiven({ reader: as('hr') })).toBe(true)
  expect(await site.ask(question, { reader: as('kim') })).toMatchObject({
    ...{ verifiedId: null, similarity: null, verified: null },
  })
  expect(await site.isGiven({ filters: { document: 'rules.md' } })).toBe(false)
  expect(await site.isGiven({ asOf: '2026-02-01' })).toBe(false)

  await site.qa.edit(site.added.id, { noClause: { readers: ['kim'] } })
  expect(await site.isGiven({ reader: as('hr') })).toBe(false)
  expect(await site.isGiven({ reader: as('kim') })).toBe(true)
})

test.each([
  [{ author: 'Kim' }, /who may get/],
  [{ author: 'Kim', readers: [] }, /readers/],
  [{ author: 'Kim', readers: 'hr' }, /readers/],
  [{ author: 'Kim', readers: ['hr', ''] }, /reader/],
  [{ readers: 'everyone' }, /author/],
  [{ author: 'Kim', readers: 'everyone', reviewOn: '2020-01-01' }, /not after today/],
  [{ author: 'Kim', readers: 'everyone', reviewOn: 'soon' }, /not one clear day/],
])('%j is refused', async (noClause, message) => {
  const { qa } = await answeringSite()
  await expect(qa.add({ question, answer, noClause })).rejects.toThrow(message)
  expect((await qa.list()).answers).toEqual([])
})

test('it stops on its review date, though it was just asked, until someone approves it', async () => {
  const site = await siteWithAnswer({ reviewOn: '2026-01-11' })
  expect(await site.isGiven()).toBe(true)
  site.clock.now += DAY_MS
  expect(await site.isGiven()).toBe(false)
  const [due] = (await site.qa.list({ state: 'switched_off' })).answers
  expect(due.noClause).toMatchObject({ isDue: true, arrivals: [] })
  expect((await site.qa.approve(due.id)).noClause.reviewOn).toBe('2026-07-10')
  expect(await site.isGiven()).toBe(true)
  expect((await site.qa.list()).counts).toMatchObject({ live: 1, switched_off: 0, retired: 1 })
})

test('a document on its subject brings it up for review, and only its readers can tell', async () => {
  const site = await siteWithAnswer()
  const kimGets = async () => ({ ...(await site.ask(question, { reader: as('kim') })), id: '' })
  const before = await kimGets()
  const other = await site.amend('# 교육 안내\n\n교육 등록은 포털에서 한다.', 'training.md')
  expect(other.switchedOff).toEqual([])
  expect(await site.isGiven()).toBe(true)

  const { switchedOff } = await site.amend(restricted(PARKING), 'parking.md')
  expect(switchedOff).toMatchObject([{ id: site.added.id, document: 'parking.md' }])
  expect(await kimGets()).toEqual(before)
  expect(await site.isGiven({ reader: as('hr') })).toBe(false)
  const [waiting] = (await site.qa.list({ state: 'switched_off' })).answers
  expect(waiting.noClause.arrivals).toMatchObject([
    { document: 'parking.md', heading: '제1조(등록)' },
  ])
  expect(await site.qa.export()).toBe('')

  const { id, evidenceVersion } = site.added
  await expect(site.qa.approve(id, { evidenceVersion })).rejects.toMatchObject({
    code: 'EVIDENCE_CHANGED',
  })
  await site.qa.approve(id, { evidenceVersion: waiting.evidenceVersion })
  expect(await site.isGiven({ reader: as('hr') })).toBe(true)

  await site.amend(PARKING.replace('총무 포털', '관리 사무소'), 'parking.md')
  expect(await site.isGiven()).toBe(false)
  const evidence = [{ document: 'parking.md', quote: '관리 사무소' }]
  const cited = await site.qa.edit(id, { answer: '관리 사무소에서 합니다.', evidence })
  expect(cited).toMatchObject({ state: 'live', noClause: null })
  expect((await site.qa.get(id)).state).toBe('retired')
})

test('a document that was there already is no news, and its purge leaves the answer', async () => {
  const site = await siteWithAnswer({}, { 'parking.md': PARKING })
  expect(await site.isGiven()).toBe(true)
  site.remove('parking.md')
  expect(await site.jeongbon.documents.purge('parking.md')).toMatchObject({ isVerified: true })
  expect(await site.isGiven()).toBe(true)
})

test('export, import and a backup keep its readers, author and date', async () => {
  const site = await siteWithAnswer({ readers: ['hr'], reviewOn: '2999-01-01' })
  const exported = await site.qa.export()
  const other = await answeringSite()
  expect(await other.qa.import(jsonl(exported.trim(), LEAVE))).toMatchObject({ imported: 2 })
  expect(await other.qa.import(jsonl(exported.trim()))).toMatchObject({ unchanged: 1 })
  expect((await other.qa.get(site.added.id)).noClause).toEqual(site.added.noClause)

  await other.amend(PARKING, 'parking.md')
  const misspelt = { q: question, a: answer, no_clause: { author: 'Kim', reader: ['hr'] } }
  const both = { ...LEAVE, no_clause: { author: 'Kim', readers: ['hr'] } }
  const { rejections } = await other.qa.import(jsonl(exported.trim(), misspelt, both))
  expect(rejections.map(({ code }) => code)).toEqual([
    'QA_SWITCHED_OFF',
    'QA_INVALID',
    'QA_INVALID',
  ])

  const file = join(site.folder, 'backup')
  await site.jeongbon.maintenance.backup(file)
  const { jeongbon } = await createSite({}, { embedding: site.settings.embedding })
  await jeongbon.maintenance.restore(file)
  expect((await jeongbon.ask(question, { reader: OPERATOR })).kind).toBe('verified')
  expect((await jeongbon.ask(question, { reader: as('kim') })).kind).not.toBe('verified')
})

test('deleting it takes its earlier wordings and its logged answers', async () => {
  const site = await siteWithAnswer()
  await site.ask(question)
  const edited = await site.qa.edit(site.added.id, { answer: '2층에서 합니다.' })
  await site.qa.delete(edited.id)
  expect((await site.qa.list()).answers).toEqual([])
  const logged = site.workspace.catalog.read((db) =>
    db.selectFrom('answer_log').selectAll().execute(),
  )
  expect(await logged).toEqual([])

  await site.qa.import(jsonl(LEAVE))
  const [{ id }] = (await site.qa.list()).answers
  await expect(site.qa.delete(id)).rejects.toMatchObject({ code: 'QA_HAS_CLAUSE' })
})

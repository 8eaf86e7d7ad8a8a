import { join } from 'node:path'
import { expect, test } from 'vitest'
import { checkAnswers } from '../../src/answers/upkeep.js'
import {
  AMENDED,
  answeringSite,
  calibrationPairs,
  generatingSite,
  jsonl,
  LEAVE,
  RULES,
  restricted,
  SICK,
  WITH_EXCEPTION,
} from '../answers/fixtures.js'
import { as, createSite, OPERATOR } from '../support/site.js'

const REWORDED = '연차휴가는 며칠이에요?'
const NEAR_MISS = '계약직 연차휴가는 며칠인가요?'
const UNCACHED = { answers: { cacheDays: 0 } }

async function verifiedSite(files = {}, settings = {}) {
  const site = await answeringSite(files, { ...UNCACHED, ...settings })
  expect(await site.qa.import(jsonl(LEAVE, SICK))).toMatchObject({ imported: 2, rejected: 0 })
  const idOf = async ({ a }) => (await site.qa.list({ text: a })).answers[0].id
  return { ...site, idOf }
}

test('uncalibrated, only an equal question is instant, and it needs no model', async () => {
  const site = await verifiedSite()
  site.embedder.texts.length = 0
  expect(await site.ask('연차휴가는  며칠인가요')).toMatchObject({
    ...{ path: 'gate_instant', kind: 'verified', answer: LEAVE.a, similarity: 1 },
    citations: [{ clause: '제7조', text: expect.stringContaining('15일') }],
  })
  expect(site.embedder.texts).toEqual([])
  expect(await site.ask(REWORDED)).toMatchObject({
    path: 'gate_hint',
    similarity: expect.any(Number),
  })
})

test('calibration opens the gate to rewordings, and the guard keeps near misses out', async () => {
  const site = await verifiedSite({}, { answers: {} })
  await site.ask(REWORDED)
  expect(await site.qa.calibrate(calibrationPairs())).toMatchObject({ version: 1 })
  const { top, version } = await site.qa.calibrate(calibrationPairs())
  expect(version).toBe(2)

  expect(await site.ask(REWORDED)).toMatchObject({ path: 'gate_instant', answer: LEAVE.a })
  expect(await site.ask(REWORDED)).toMatchObject({ path: 'cache_exact', kind: 'verified' })
  const missed = await site.ask(NEAR_MISS)
  expect(missed).toMatchObject({ path: 'gate_hint', kind: 'quoted' })
  expect(missed.similarity).toBeGreaterThan(top)
  expect((await site.ask('출장 숙박비 지급')).path).toBe('gate_rag')
})

test('a verified question leads search to its article, while it is live and visible', async () => {
  const site = await answeringSite({ 'rules.md': restricted(RULES), 'fun.md': '몸이 아프면 운동' })
  const q = '몸이 아프면 어떻게 하나요?'
  const found = async (options = {}) => {
    const { hits } = await site.jeongbon.search(q, { reader: as('hr'), explain: true, ...options })
    return hits.filter((hit) => hit.explanation.verified).map((hit) => hit.clause)
  }
  expect(await found()).toEqual([])
  await site.qa.import(jsonl({ ...SICK, q }))
  expect(await found({ limit: 2 })).toEqual(['제8조'])
  expect(await found({ reader: as('dev') })).toEqual([])
  expect(await found({ mode: 'keyword' })).toEqual([])
  await site.amend(restricted(RULES.replace('30일', '20일')))
  expect(await found()).toEqual([])
})

test('near misses and switched-off answers do not crowd out the question that is meant', async () => {
  const site = await verifiedSite({ 'old.md': RULES.replace('취업규칙', '옛 규칙') })
  await site.qa.calibrate(calibrationPairs())
  const verifiedId = await site.idOf(LEAVE)
  const crowd = (document, mark) =>
    Array.from({ length: 12 }, (_, n) => ({ ...LEAVE, document, q: `${n}${mark} ${REWORDED}` }))
  await site.qa.import(jsonl(...crowd('old.md', '급')))
  site.remove('old.md')
  await site.sync()
  expect(await site.ask(REWORDED)).toMatchObject({
    verifiedId,
    path: 'gate_instant',
  })
  await site.qa.import(jsonl(...crowd('rules.md', '급')))
  expect(await site.ask(REWORDED)).toMatchObject({ verifiedId, path: 'gate_instant' })
})

test("an exception in a sibling 항 switches off that article's answers, until it is undone", async () => {
  const site = await verifiedSite()
  const switchedOff = [
    {
      id: await site.idOf(LEAVE),
      question: LEAVE.q,
      document: 'rules.md',
      heading: '제7조(연차휴가)',
    },
  ]
  site.write({ 'rules.md': WITH_EXCEPTION })
  expect(await site.sync({ dryRun: true })).toMatchObject({ switchedOff })
  expect((await site.ask(LEAVE.q)).path).toBe('gate_instant')
  expect(await site.sync()).toMatchObject({ switchedOff })
  expect(await site.sync()).toMatchObject({ switchedOff: [] })

  expect(await site.ask(LEAVE.q)).toMatchObject({
    ...{ path: 'gate_rag', verifiedId: null },
    answer: expect.stringContaining('수습 직원'),
  })
  const sick = await site.ask(SICK.q)
  expect(sick.path).toBe('gate_instant')
  expect((await site.chunks()).map(({ chunkId }) => chunkId)).toContain(sick.citations[0].chunkId)
  expect(await site.qa.import(jsonl(LEAVE))).toMatchObject({
    rejections: [{ line: 1, code: 'QA_SWITCHED_OFF' }],
  })
  await site.amend(RULES)
  expect((await site.ask(LEAVE.q)).path).toBe('gate_instant')
})

test('answers follow a move and a new title, and go off with a deletion', async () => {
  const site = await verifiedSite({ 'other.md': 'Another document.' })
  site.move('rules.md', 'hr/규칙.md')
  expect((await site.sync({ dryRun: true })).switchedOff).toEqual([])
  expect((await site.sync()).switchedOff).toEqual([])
  await site.amend(RULES.replace('# 취업규칙', '# 복무규정'), 'hr/규칙.md')
  expect(await site.ask(LEAVE.q)).toMatchObject({
    path: 'gate_instant',
    citations: [{ document: 'hr/규칙.md', title: '복무규정' }],
  })
  site.remove('hr')
  expect((await site.sync({ dryRun: true })).switchedOff).toHaveLength(2)
  expect((await site.sync()).switchedOff).toHaveLength(2)
  expect((await site.ask(LEAVE.q)).answered).toBe(false)
})

test('a reader without access gets neither the answer nor the hint', async () => {
  const open = '# 안내\n\n계약직 연차휴가는 며칠인지 근로계약서에 적는다.'
  const files = { 'rules.md': restricted(RULES), 'open.md': open }
  const site = await generatingSite('근로계약서에 적습니다 [1].', files)
  await site.qa.import(jsonl(LEAVE), { llm: false })
  await site.qa.calibrate(calibrationPairs())
  expect((await site.ask(NEAR_MISS, { reader: as('hr') })).path).toBe('gate_hint')
  expect(site.prompt()).toMatch(/<hint>.*different question.*15일입니다.*<\/hint>/s)

  for (const options of [{ reader: as('kim') }, { filters: { document: 'open.md' } }]) {
    for (const question of [LEAVE.q, REWORDED, NEAR_MISS]) {
      const answer = await site.ask(question, options)
      expect(answer).toMatchObject({ path: 'gate_rag', verifiedId: null, similarity: null })
      expect(answer.answer + site.prompt()).not.toContain('15일')
    }
  }
})

test('an answer that rests on two documents needs both', async () => {
  const secret = restricted('---\n---\n# 내규\n\n임원의 연차휴가는 20일로 한다.')
  const site = await answeringSite({ 'secret.md': secret })
  const evidence = [
    { document: LEAVE.document, quote: LEAVE.quote },
    { document: 'secret.md', quote: '임원의 연차휴가' },
  ]
  const draft = { question: LEAVE.q, answer: '연차휴가는 직원 15일, 임원 20일입니다.', evidence }
  await site.qa.add(draft)
  expect((await site.ask(LEAVE.q, { reader: as('hr') })).citations).toHaveLength(2)
  expect((await site.ask(LEAVE.q, { reader: as('kim') })).answer).not.toContain('20일')
})

test('a reviewer sees the old and the new text, and only a supported answer goes live', async () => {
  const site = await verifiedSite()
  await site.amend(AMENDED.replace('제7조', '제6조'))
  const page = await site.qa.list({ state: 'switched_off' })
  expect(page.counts).toEqual({ live: 1, switched_off: 1, replaced: 0, retired: 0 })
  const [{ id, evidence, evidenceVersion }] = page.answers
  expect(evidence).toMatchObject([
    {
      change: 'amended',
      before: expect.stringContaining('15일'),
      after: expect.stringContaining('18일'),
    },
  ])
  await expect(site.qa.approve(id)).rejects.toMatchObject({ code: 'ANSWER_UNSUPPORTED' })

  await site.amend(AMENDED)
  const answer = '연차휴가는 18일입니다.'
  await expect(site.qa.edit(id, { answer }, { evidenceVersion })).rejects.toMatchObject({
    code: 'EVIDENCE_CHANGED',
  })
  expect(await site.qa.edit(id, { answer })).toMatchObject({ state: 'live', origin: 'review' })
  expect((await site.ask(LEAVE.q)).answer).toBe(answer)
  expect(await site.states()).toMatchObject({ [LEAVE.a]: 'replaced' })
  await site.amend(RULES)
  expect((await site.ask(LEAVE.q)).answer).toBe(LEAVE.a)
})

test('approval revives an answer under the new wording, and retirement ends it under both', async () => {
  const site = await verifiedSite({}, { answers: {} })
  await site.amend(WITH_EXCEPTION)
  const approved = await site.qa.approve(await site.idOf(LEAVE))
  expect(await site.ask(LEAVE.q)).toMatchObject({ kind: 'verified', verifiedId: approved.id })
  expect(await site.qa.retire(approved.id)).toMatchObject({ state: 'retired' })
  expect((await site.ask(LEAVE.q)).kind).toBe('quoted')
  await site.amend(RULES)
  expect((await site.ask(LEAVE.q)).kind).toBe('quoted')
  expect((await site.qa.import(jsonl(LEAVE))).rejections).toMatchObject([{ code: 'QA_RETIRED' }])
  await expect(site.qa.retire('nope')).rejects.toMatchObject({ code: 'QA_NOT_FOUND' })
})

test('pages hold each answer once', async () => {
  const site = await answeringSite()
  const rows = Array.from({ length: 7 }, (_, n) => ({ ...LEAVE, q: `${n}급 ${LEAVE.q}` }))
  await site.qa.import(jsonl(...rows))
  const questions = []
  for (let cursor = ''; cursor !== null; ) {
    const page = await site.qa.list({ limit: 3, cursor, document: 'rules.md' })
    questions.push(...page.answers.map(({ question }) => question))
    cursor = page.next
  }
  expect(questions.sort()).toEqual(rows.map(({ q }) => q))
})

test('rows are kept while the embedder is down, and a repair gives them their vectors', async () => {
  const site = await answeringSite({}, UNCACHED)
  await site.qa.calibrate(calibrationPairs())
  site.embedder.failWhen = () => 400
  expect(await site.qa.import(jsonl(LEAVE))).toMatchObject({ imported: 1, problems: [{}] })
  site.embedder.failWhen = undefined
  expect((await site.ask(REWORDED)).path).toBe('gate_hint')
  const check = (options) => checkAnswers(site.workspace, 'default', options)
  expect(await check({ repair: true })).toMatchObject([{ code: 'QUESTION_VECTOR_MISSING' }])
  expect(await check({})).toEqual([])
  expect((await site.ask(REWORDED)).path).toBe('gate_instant')
})

test('check finds a verified answer that has lost its evidence, and a repair retires it', async () => {
  const site = await verifiedSite()
  const id = await site.idOf(LEAVE)
  await site.workspace.catalog.write('default', (db) =>
    db.deleteFrom('evidence').where('verified_id', '=', id).execute(),
  )
  const { maintenance } = site.jeongbon
  expect((await site.ask(LEAVE.q)).kind).toBe('quoted')
  expect((await maintenance.check()).problems).toMatchObject([{ code: 'EVIDENCE_MISSING' }])
  await maintenance.check({ repair: true })
  expect((await maintenance.check()).problems).toEqual([])
  expect(await site.states()).toEqual({ [LEAVE.a]: 'retired', [SICK.a]: 'live' })
})

test('a backup holds the verified answers, the thresholds and the log', async () => {
  const site = await verifiedSite()
  await site.qa.calibrate(calibrationPairs())
  await site.answers.feedback((await site.ask(SICK.q)).id, { helpful: false })
  const file = join(site.folder, 'backup')
  await site.jeongbon.maintenance.backup(file)

  const { jeongbon } = await createSite({}, { embedding: site.settings.embedding })
  await jeongbon.maintenance.restore(file)
  expect((await jeongbon.ask(REWORDED, { reader: OPERATOR })).path).toBe('gate_instant')
  expect(await jeongbon.answers.unanswered()).toMatchObject([{ question: SICK.q }])
})

test("a new generation has the questions' vectors, but not another embedder's thresholds", async () => {
  const site = await verifiedSite()
  await site.qa.calibrate(calibrationPairs())
  const { jeongbon } = await site.open({ embedding: { ...site.settings.embedding, model: 'next' } })
  const ask = (question) => jeongbon.ask(question, { reader: OPERATOR })
  await jeongbon.generations.build()
  await jeongbon.generations.switch()
  expect((await ask(LEAVE.q)).path).toBe('gate_instant')
  expect((await ask(REWORDED)).path).toBe('gate_hint')
  await jeongbon.qa.calibrate(calibrationPairs())
  expect((await ask(REWORDED)).path).toBe('gate_instant')
})

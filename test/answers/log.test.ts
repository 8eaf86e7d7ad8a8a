import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { asEvaluationSet } from '../../src/answers/log/unanswered.js'
import { flushLog } from '../../src/answers/log/writer.js'
import { collectAnswers } from '../../src/answers/upkeep.js'
import { cacheOf } from '../../src/workspace/open-cache.js'
import { as, OPERATOR } from '../support/site.js'
import { answeringSite, calibrationPairs, jsonl, LEAVE, SICK } from './fixtures.js'

const DAY_MS = 86_400_000
const PARKING = '주차장 등록은 어디서 하나요?'

async function rowsOf({ workspace }, table) {
  await flushLog(workspace)
  return workspace.catalog.read((db) => db.selectFrom(table).selectAll().execute())
}

test('logs the path and the cited revisions, with personal data masked and no asker', async () => {
  const site = await answeringSite()
  const personal = '900101-1234567 010-1234-5678 kim@example.com'
  await site.ask(personal, { reader: as('kim'), asker: 'kim' })
  const { id, citations } = await site.ask(LEAVE.q)
  await site.answers.feedback(id, { helpful: false, comment: personal })
  const rows = await rowsOf(site, 'answer_log')
  expect(rows.map(({ question }) => question)).toContain('[resident number] [phone] [email]')
  expect(JSON.stringify(rows)).not.toMatch(/1234567\b|1234-5678|kim/)
  expect(await rowsOf(site, 'answer_citations')).toMatchObject([
    { answer_id: id, chunk_id: citations[0].chunkId, revision_id: citations[0].revisionId },
  ])
})

test('reports questions with no answer or an unhelpful one, most frequent first, as a question set', async () => {
  let now = Date.UTC(2026, 0, 1)
  const site = await answeringSite({}, {}, { now: () => now++ })
  const [unhelpful, helpful] = [await site.ask(LEAVE.q), await site.ask(SICK.q)]
  await site.answers.feedback(helpful.id, { helpful: true })
  await site.answers.feedback(unhelpful.id, { helpful: false, comment: '너무 깁니다' })
  for (const question of [PARKING, PARKING.replace('?', '')]) await site.ask(question)
  await site.ask(PARKING, { asOf: '2026-06-01' })
  expect(await site.answers.unanswered()).toMatchObject([
    { count: 2, unanswered: 2, unhelpful: 0 },
    { question: LEAVE.q, count: 1, unhelpful: 1, comments: ['너무 깁니다'] },
  ])

  const path = join(site.folder, 'gaps.jsonl')
  writeFileSync(path, asEvaluationSet(await site.answers.unanswered()))
  expect(await site.answers.evaluate(path, { reader: OPERATOR })).toMatchObject({
    questions: 2,
    problems: [],
  })
  await site.qa.import(jsonl(LEAVE))
  expect(await site.answers.unanswered()).toMatchObject([{ count: 2 }])
  expect(await site.answers.unanswered({ tenant: 'other' })).toEqual([])
})

test("feedback finds another process's answer, but not another tenant's", async () => {
  const site = await answeringSite()
  const { answers } = (await site.open()).jeongbon
  const { id } = await site.ask(LEAVE.q)
  await answers.feedback(id, { helpful: false })
  await expect(answers.feedback(id, { helpful: true }, { tenant: 'other' })).rejects.toMatchObject({
    code: 'ANSWER_NOT_FOUND',
  })
  await expect(answers.feedback(id, { helpful: 'no' })).rejects.toMatchObject({
    code: 'FEEDBACK_INVALID',
  })
  expect(await answers.unanswered()).toMatchObject([{ unhelpful: 1 }])
})

test('closing writes the log first, so that the next command can rate the answer', async () => {
  const site = await answeringSite()
  const { jeongbon } = await site.open()
  const { id } = await jeongbon.ask(LEAVE.q, { reader: OPERATOR })
  await jeongbon.close()
  expect(await rowsOf(site, 'answer_log')).toMatchObject([{ id }])
})

test('counts by day and path, and forgets after the retention', async () => {
  let now = Date.UTC(2026, 0, 1, 6)
  const site = await answeringSite(
    {},
    { timeZone: 'UTC', answers: { log: { days: 2 } } },
    { now: () => now },
  )
  await site.qa.import(jsonl(LEAVE))
  const { top, bottom } = await site.qa.calibrate(calibrationPairs())
  await site.ask(LEAVE.q)
  now += DAY_MS
  for (const question of [LEAVE.q, LEAVE.q, PARKING]) await site.ask(question)
  const { days, similarities, thresholds } = await site.answers.statistics()
  expect(days).toMatchObject([
    { day: '2026-01-01', path: 'gate_instant', answers: 1 },
    { day: '2026-01-02', path: 'cache_exact', answers: 2 },
    { day: '2026-01-02', path: 'gate_rag', answers: 1, unanswered: 1 },
  ])
  const cached = (await rowsOf(site, 'answer_log')).filter(({ path }) => path === 'cache_exact')
  const [p50, p95] = cached.map((row) => row.duration_ms).sort((left, right) => left - right)
  expect(days[1].latencyMs).toEqual({ p50, p95 })
  expect(similarities).toMatchObject([{ path: 'gate_rag' }, { similarity: 1, answers: 1 }])
  expect(thresholds).toEqual({ top, bottom, version: 1 })

  now += DAY_MS + 1
  await collectAnswers(site.workspace, 'default')
  expect(await rowsOf(site, 'answer_log')).toHaveLength(3)
})

test('scores citations, false instants and abstention by path, and leaves no trace', async () => {
  const site = await answeringSite()
  await site.qa.import(jsonl(LEAVE))
  const path = join(site.folder, 'questions.jsonl')
  const relevant = ['rules.md']
  const rows = [
    { text: LEAVE.q, relevant, answer: '15일' },
    { text: LEAVE.q, relevant, answer: '5일' },
    { text: LEAVE.q, relevant: [] },
    { text: SICK.q, relevant },
    { text: PARKING, relevant },
    { text: PARKING, relevant: [] },
  ]
  writeFileSync(path, jsonl(...rows))
  expect((await site.answers.evaluate(path, { reader: OPERATOR })).byPath).toMatchObject({
    gate_instant: { questions: 3, falseInstants: 2 },
    gate_rag: { answered: 1, correctCitations: 1, wronglyAbstained: 1, rightlyAbstained: 1 },
  })
  expect(await rowsOf(site, 'answer_log')).toEqual([])
  expect(await (await cacheOf(site.workspace)).count('default')).toBe(0)
})

test('a purge takes the verified, cached and logged answers of its document alone', async () => {
  const site = await answeringSite({ 'other.md': '# Parking\n\nParking is free for staff.' })
  await site.qa.import(jsonl(LEAVE))
  for (const question of [LEAVE.q, SICK.q, 'Is parking free?']) await site.ask(question)
  site.remove('rules.md')
  await site.sync()
  await site.jeongbon.documents.purge('rules.md')
  for (const table of ['verified_answers', 'evidence', 'question_vectors']) {
    expect(await rowsOf(site, table)).toEqual([])
  }
  expect(await rowsOf(site, 'answer_log')).toMatchObject([{ question: 'Is parking free?' }])
  expect(await (await cacheOf(site.workspace)).count('default')).toBe(0)
})

import { expect, test } from 'vitest'
import {
  AMENDED,
  answeringSite,
  generatingSite,
  jsonl,
  LEAVE,
  SICK,
  WITH_EXCEPTION,
} from '../answers/fixtures.js'

test('a bad row is named by its line, with the reason, and costs the others nothing', async () => {
  const site = await answeringSite()
  const bad = [
    ['{"q": "cut', 'LINE_UNREADABLE', 'JSON'],
    [{ ...LEAVE, q: ' ? ' }, 'QA_INVALID', 'question is empty'],
    [{ ...LEAVE, a: ['15일'] }, 'QA_INVALID', 'answer'],
    [{ ...LEAVE, quote: undefined }, 'QA_INVALID', 'quote'],
    [{ ...LEAVE, document: 'none.md' }, 'EVIDENCE_NOT_FOUND', 'none.md'],
    [{ ...LEAVE, quote: '없는 문장' }, 'EVIDENCE_NOT_FOUND', 'quote'],
    [{ ...LEAVE, quote: '**' }, 'EVIDENCE_NOT_FOUND', 'quote'],
    [{ q: LEAVE.q, a: LEAVE.a, chunk_id: 'abc' }, 'EVIDENCE_NOT_FOUND', 'chunk'],
    [{ ...LEAVE, a: '연차휴가는 30일입니다.' }, 'ANSWER_UNSUPPORTED', '30일'],
    [{ ...LEAVE, a: '반일 단위로 나누어 쓸 수 없습니다.' }, 'ANSWER_UNSUPPORTED', 'opposite'],
    [{ ...LEAVE, a: '구내식당에서 점심을 제공합니다.' }, 'ANSWER_UNSUPPORTED', 'words'],
  ]
  const report = await site.qa.import(jsonl(LEAVE, ...bad.map(([row]) => row), SICK))
  expect(report).toMatchObject({ imported: 2, rejected: bad.length })
  expect(report.rejections).toEqual(
    bad.map(([, code, words], at) => ({
      line: at + 2,
      code,
      message: expect.stringMatching(`Line ${at + 2}.*${words}`),
    })),
  )
  expect(await site.qa.import(jsonl(LEAVE))).toMatchObject({ imported: 1, unchanged: 1 })
  await expect(site.qa.import(jsonl('', ''))).rejects.toMatchObject({ code: 'QA_FILE_EMPTY' })
  expect(await site.states()).toEqual({ [LEAVE.a]: 'live', [SICK.a]: 'live' })
})

test.each([
  ['other spacing and emphasis', { quote: '**15 일**의\n연차 휴가' }],
  ['decomposed Hangul', { quote: LEAVE.quote.normalize('NFD') }],
  ['an ellipsis', { quote: '회사는 … 연차휴가를 준다' }],
  ['words that several clauses have', { quote: '직원' }],
  ['a Windows path', { document: '.\\rules.md' }],
])('finds the evidence by %s', async (_, change) => {
  const site = await answeringSite()
  await site.qa.import(jsonl({ ...LEAVE, ...change }))
  expect((await site.qa.list()).answers).toMatchObject([{ evidence: [{ clause: '제7조' }] }])
})

test('a chunk id holds while its article does', async () => {
  const site = await answeringSite()
  const chunks = await site.chunks()
  const rows = [
    [LEAVE, '제7조'],
    [SICK, '제8조'],
  ].map(([{ q, a }, clause]) => ({
    q,
    a,
    chunk_id: chunks.find((chunk) => chunk.clause === clause).chunkId,
  }))
  await site.amend(WITH_EXCEPTION)
  expect(await site.qa.import(jsonl(...rows))).toMatchObject({
    imported: 1,
    rejections: [{ line: 1 }],
  })
})

test('a later answer to the same question from the same clause takes over', async () => {
  const site = await answeringSite()
  const a = '회사는 15일의 연차휴가를 줍니다.'
  await site.qa.import(jsonl(LEAVE, { ...LEAVE, a }))
  expect(await site.states()).toEqual({ [LEAVE.a]: 'retired', [a]: 'live' })
})

test('an export loads on another machine, but not over another wording', async () => {
  const [here, there] = [await answeringSite(), await answeringSite({ 'rules.md': WITH_EXCEPTION })]
  const both = {
    q: '휴가 종류는?',
    a: '연차휴가 15일, 병가 30일.',
    ...{ document: 'rules.md', quote: SICK.quote },
    also: [LEAVE],
  }
  await here.qa.import(jsonl(LEAVE, SICK, both))
  const exported = Buffer.from(await here.qa.export())
  expect(await there.qa.import(exported)).toMatchObject({
    imported: 1,
    rejections: [{ code: 'EVIDENCE_CHANGED' }, { code: 'EVIDENCE_CHANGED' }],
  })
  const same = await answeringSite()
  expect(await same.qa.import(exported)).toMatchObject({ imported: 3, rejected: 0 })
  expect((await same.ask(both.q)).citations).toHaveLength(2)
  await here.amend(AMENDED)
  expect(JSON.parse(await here.qa.export())).toMatchObject({ q: SICK.q })
})

test('a chat model judges what words cannot, but never overrules a wrong number', async () => {
  const site = await generatingSite(({ messages }) =>
    JSON.stringify({
      reason: 'Not for officers.',
      supported: !messages[1].content.includes('임원'),
    }),
  )
  const rows = [
    { ...LEAVE, q: 'How long is annual leave?', a: 'Annual leave lasts 15 days.' },
    { ...LEAVE, q: '임원의 연차휴가는?' },
    { ...LEAVE, a: '연차휴가는 16일입니다.' },
  ]
  expect(await site.qa.import(jsonl(...rows))).toMatchObject({
    imported: 1,
    rejections: [{ line: 2, message: expect.stringContaining('officers') }, { line: 3 }],
  })
  site.chat.reply = { status: 401 }
  expect(await site.qa.import(jsonl(SICK))).toMatchObject({ imported: 1, problems: [{}] })
})

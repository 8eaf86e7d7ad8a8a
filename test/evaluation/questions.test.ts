import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { loadQuestions } from '../../src/evaluation/questions.js'
import { UsageError } from '../../src/support/errors.js'

const root = mkdtempSync(join(tmpdir(), 'jeongbon-questions-'))
afterAll(() => rmSync(root, { recursive: true }))

function folderOf(files: Record<string, string>) {
  const folder = mkdtempSync(join(root, 'set-'))
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), text)
  }
  return folder
}

const QUERIES = '{"_id":1,"text":"연차는?"}\n{"_id":"2","text":"of another split"}\n'
const LABELS = 'query-id\tcorpus-id\tscore\n1\t휴가 규정\t2\n1\t007\t1\n'

test.each([
  ['qrels.tsv', LABELS],
  ['qrels/test.tsv', LABELS],
  ['qrels.tsv', `\uFEFF${LABELS.normalize('NFD').replaceAll('\n', '\r\n\r\n')}`],
  ['qrels.tsv', 'Labels\nScore;Query-ID;Corpus-ID\n2,0;1;"휴가 규정"\n1.0;1;007'],
])('a BEIR folder gives its labelled questions: %s %j', async (name, labels) => {
  const folder = folderOf({ 'queries.jsonl': QUERIES, 'corpus.jsonl': '', [name]: labels })
  expect(await loadQuestions(folder)).toEqual({
    questions: [{ id: '1', text: '연차는?', relevant: { '휴가 규정': 2, '007': 1 } }],
    corpus: join(folder, 'corpus.jsonl'),
    problems: [],
  })
})

test('a bad label is named and costs the others nothing', async () => {
  const folder = folderOf({
    'queries.jsonl': QUERIES,
    'qrels.tsv': `${LABELS}1\tx\thigh\n9\tx\t1\n`,
  })
  const { questions, problems } = await loadQuestions(folder)
  expect(questions).toHaveLength(1)
  expect(problems.map(({ message }) => message)).toEqual([
    expect.stringMatching(/^qrels.tsv: Line 4 .* numeric score/),
    expect.stringMatching(/^qrels.tsv: Line 5 labels "9"/),
  ])
})

test('a question too long to search for costs the others nothing', async () => {
  const lines = ['연차는?', '가'.repeat(4_001)].map((text) =>
    JSON.stringify({ text, relevant: [] }),
  )
  const folder = folderOf({ 'set.jsonl': lines.join('\n') })
  expect(await loadQuestions(join(folder, 'set.jsonl'))).toMatchObject({
    questions: [{ text: '연차는?' }],
    problems: [{ line: 2, message: expect.stringContaining('4000 characters') }],
  })
})

test('JSON Lines take one document, a list or grades, and name each bad line', async () => {
  const lines = [
    '{"Question":"가","relevant":"a.md","answer":15}',
    '{"id":"x","text":"나","relevant":{"a.md":2}}',
    '{"q":"다","relevant":[]}',
    '{"text":"no labels"}',
    '{"id":"x","text":"again","relevant":[]}',
    '{"text":',
  ]
  const { questions, problems } = await loadQuestions(
    join(folderOf({ 'q.jsonl': lines.join('\n') }), 'q.jsonl'),
  )
  expect(questions).toEqual([
    { id: '1', text: '가', relevant: { 'a.md': 1 }, answer: '15' },
    { id: 'x', text: '나', relevant: { 'a.md': 2 } },
    { id: '3', text: '다', relevant: {} },
  ])
  expect(problems.map(({ line }) => line)).toEqual([4, 5, 6])
})

test.each([
  [{ 'queries.jsonl': QUERIES }, '', /no qrels.tsv/],
  [{ 'queries.jsonl': QUERIES, 'qrels.tsv': '1\ta\t1' }, '', /qrels.tsv: .* no header/],
  [{ 'q.jsonl': '' }, 'q.jsonl', /no usable question/],
  [{}, 'absent.jsonl', /Cannot read/],
])('%j is a usage error', async (files, name, message) => {
  const loading = loadQuestions(join(folderOf(files), name))
  await expect(loading).rejects.toThrow(UsageError)
  await expect(loading).rejects.toThrow(message)
})

test('the example questions name only example documents', async () => {
  const { questions, problems } = await loadQuestions('examples/questions.jsonl')
  expect(problems).toEqual([])
  expect(readdirSync('examples/company')).toEqual(
    expect.arrayContaining(questions.flatMap(({ relevant }) => Object.keys(relevant))),
  )
})

import { cpSync, existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { packageFile } from '../../src/support/package-file.js'
import { runCli } from '../support/cli.js'
import { scratchFolder, writeFiles } from '../support/site.js'

function project(files = {}) {
  const folder = scratchFolder()
  writeFiles(folder, files)
  return { folder, run: (...args: string[]) => runCli(folder, args) }
}

const KEYWORDS_ONLY = { 'jeongbon.yaml': 'embedding: none\nreranker: none' }

test('the main job runs on the default models', async () => {
  const { folder, run } = project()
  cpSync(packageFile('examples/company'), join(folder, 'rules'), { recursive: true })
  expect((await run('sync', 'rules', '--json')).json()).toMatchObject({
    documents: { added: 7 },
    failures: [],
  })
  const question = '연차휴가는 며칠인가요?'
  expect((await run('ask', question, '--json')).json()).toMatchObject({
    answered: true,
    answer: expect.stringContaining('15일'),
    citations: expect.arrayContaining([
      expect.objectContaining({ document: '취업규칙.md', clause: '제7조' }),
    ]),
  })

  cpSync(packageFile('examples/amendment'), join(folder, 'rules'), { recursive: true })
  expect((await run('sync', '--json')).json()).toMatchObject({
    documents: { changed: 1 },
    embedded: 1,
  })
  const amended = await run('ask', question)
  expect(amended.stdout).toMatch(/18일[\s\S]*제7조/)
  expect(amended.stdout).not.toContain('15일')
  expect((await run('ask', '화성까지 로켓으로 얼마나 걸리나요?', '--json')).json()).toMatchObject({
    answered: false,
    citations: [],
  })

  const questions = packageFile('examples/questions.jsonl')
  const evaluation = await run('eval', questions, '--no-rerank', '--json')
  expect(evaluation.json().ndcg10.mean).toBeGreaterThan(0.9)
}, 600_000)

test('search, chunks and status print what the contract lists', async () => {
  const { run } = project({
    ...KEYWORDS_ONLY,
    'rules/a.md': '---\nteam: hr\n---\n# 규칙\n\n## 휴가\n\n연차는 15일이다.',
  })
  await run('sync', 'rules')
  const id = expect.stringMatching(/^[0-9a-f]{64}$/)
  const place = {
    chunkId: id,
    connector: 'rules',
    document: 'a.md',
    page: null,
    text: '연차는 15일이다.',
    headingPath: expect.arrayContaining(['휴가']),
  }
  expect(
    (await run('--json', 'search', '연차', '--filter', 'team=hr', '--as', 'kim')).json(),
  ).toMatchObject({
    hits: [
      { ...place, title: '규칙', metadata: { team: 'hr' }, score: expect.any(Number), alsoIn: [] },
    ],
    degraded: [],
  })
  expect((await run('chunks', 'a.md', '--json')).lines()).toMatchObject([
    {
      ...place,
      sourceKey: id,
      revisionId: id,
      contentHash: id,
      runId: id,
      ordinal: 0,
      parserVersion: expect.any(String),
    },
  ])
  expect((await run('status', '--json')).json()).toMatchObject({
    documents: 1,
    chunks: 1,
    pending: 0,
  })
})

test('a bad file or batch line is named, costs the others nothing, and exits 1', async () => {
  const { run } = project({
    ...KEYWORDS_ONLY,
    'rules/a.md': '연차는 \x1b[2J15일이다.',
    'rules/b.md': '---\nreaders: [hr\n---\n비밀',
    'queries.jsonl': '{"_id":"1","text":"연차"}\nnot json\n{"_id":"3"}\n{"_id":"4","text":"연차"}',
  })
  expect(await run('sync', 'rules')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/1 added[\s\S]*b\.md/),
  })
  const batch = await run('search', '--batch', 'queries.jsonl')
  expect(batch.lines().map(({ _id, hits }) => [_id, hits.length])).toEqual([
    ['1', 1],
    [null, 0],
    ['3', 0],
    ['4', 1],
  ])
  expect(batch).toMatchObject({ status: 1, stderr: expect.stringContaining('queries.jsonl:2') })
  expect((await run('search', '연차')).stdout).toMatch(/연차는 .*15일/)
  expect((await run('search', '연차')).stdout).not.toContain('\x1b')
})

test('a BEIR folder is scored in a tenant of its own', async () => {
  const { run } = project({
    ...KEYWORDS_ONLY,
    'set/corpus.jsonl': '{"_id":"a","text":"연차 휴가"}\n{"_id":"b","text":"출장 여비"}',
    'set/queries.jsonl': '{"_id":"1","text":"연차"}\n{"_id":"2","text":"연차"}',
    'set/qrels.tsv': 'query-id\tcorpus-id\tscore\n1\ta\t1\n2\tb\t1',
  })
  expect((await run('eval', 'set', '--json')).json()).toMatchObject({
    tenant: 'eval-set',
    ndcg10: { mean: 0.5 },
  })
  expect((await run('status', '--json')).json().documents).toBe(0)
})

test.each([
  [['search', 'x', '--limt', '3']],
  [['search', 'x', '--limit', 'many']],
  [['search', 'x', '--filter', 'team']],
  [['search', 'two', 'words']],
  [['search']],
  [['serach', 'x']],
  [['sync', 'missing']],
  [['status', '--config', 'missing.yaml']],
])('%j gives one line and exits 2', async (args) => {
  expect(await project().run(...args)).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(/^jeongbon: .*\n$/),
  })
})

test('a search and a sync with no change load only what they use', async () => {
  const { folder, run } = project({ ...KEYWORDS_ONLY, 'rules/a.md': '연차는 15일이다.' })
  await run('sync', 'rules')
  const loadedBy = async (...args: string[]) => {
    const { stderr } = await runCli(folder, args, { NODE_DEBUG: 'esm' })
    const files = [...new Set(stderr.match(/file:\/\/[^\s'"]+\.[cm]?js/g))]
    // A bundle names each module that it holds in a comment.
    const bundled = (url: string) => readFileSync(new URL(url), 'utf8').match(/^\/\/ src\/.*/gm)
    return [...files, ...files.filter((url) => url.includes('/dist/cli/')).map(bundled)].join('\n')
  }
  const unused =
    /src\/(?:server\/app|answers\/(?:ask|log)|admin\/(?:check|documents\/diff|erase|doctor)|evaluation|formats\/text\/markdown)|node_modules\/(?:hono|markdown-it|csv-parse|diff)\//
  const [search, sync] = [await loadedBy('search', '연차'), await loadedBy('sync')]
  expect(sync).toContain('src/sync/sync.ts')
  expect(search).not.toContain('src/sync/sync.ts')
  expect(search + sync).not.toMatch(unused)
})

test('reading and a dry run leave no data folder behind', async () => {
  const { folder, run } = project({ 'rules/a.md': '연차' })
  expect((await run('search', '연차', '--json')).json()).toEqual({ hits: [], degraded: [] })
  expect((await run('sync', 'rules', '--dry-run', '--json')).json().documents.added).toBe(1)
  expect(existsSync(join(folder, '.jeongbon'))).toBe(false)
})

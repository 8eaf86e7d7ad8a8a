import { expect, onTestFinished, test } from 'vitest'
import { answeringSite, jsonl, LEAVE } from '../../answers/fixtures.js'
import { startChatServer } from '../../support/chat-server.js'
import { startEmbeddingServer } from '../../support/embedding-server.js'
import { as, OPERATOR } from '../../support/site.js'

const FILES = {
  'pay.md': '# 금품 청산\n\n체불된 금품은 14일 안에 지급한다.',
  'parking.md': '# 주차\n\n주차권은 총무팀이 발급한다.',
  'secret.md': '---\nreaders: [hr]\n---\n# 합병 계획\n\n합병 뒤의 체불 금품은 인수자가 지급한다.',
}
const SLANG = '먹튀 당함'
const isRewriting = ({ messages }) => messages[0].content.includes('search queries')

async function rewritingSite(rewrite, { files = FILES, dependencies = {}, ...settings } = {}) {
  const chat = await startChatServer((request) => {
    if (!isRewriting(request)) return 'NO_ANSWER'
    return typeof rewrite === 'function' ? rewrite() : rewrite
  })
  onTestFinished(() => chat.close())
  const llm = { model: 'scripted', url: chat.url }
  const site = await answeringSite(files, { embedding: 'none', llm, ...settings }, dependencies)
  return {
    ...site,
    chat,
    prompts: () => chat.requests.filter(isRewriting).map(({ messages }) => messages[1].content),
    search: (query, options = {}) =>
      site.jeongbon.search(query, { reader: as('staff'), rewrite: true, ...options }),
  }
}

const documentsOf = ({ hits }) => hits.map(({ document }) => document)

test('search finds by the rewrite only when asked to, and only what the reader may see', async () => {
  const site = await rewritingSite('체불 금품 합병')
  expect(await site.search(SLANG, { rewrite: undefined })).toEqual({ hits: [], degraded: [] })
  expect(site.chat.requests).toEqual([])

  const result = await site.search(SLANG, { explain: true })
  expect(documentsOf(result)).toEqual(['pay.md'])
  expect(result).toMatchObject({ rewrites: ['체불 금품 합병'], degraded: [] })
  expect(result.hits[0].explanation.rewrite).toBe(1)
  expect(site.prompts()).toEqual([`<question>\n${SLANG}\n</question>`])
})

test('each part of a split question gets its hit to the top, once', async () => {
  const site = await rewritingSite('체불 금품 지급\n주차권 발급')
  const found = documentsOf(await site.search('떼인 돈은 언제 받고 차는 어디 대요', { limit: 2 }))
  expect(found.toSorted()).toEqual(['parking.md', 'pay.md'])
})

test("a bad rewrite leaves the question's best hit among the first four, and first if it is off topic", async () => {
  const many = (word) =>
    Array.from({ length: 25 }, (_, at) => [`${word}${at}.md`, `${word} 안내 ${at}호`])
  const files = { ...FILES, ...Object.fromEntries([...many('주차'), ...many('급식')]) }
  let rewrite = '급식'
  const site = await rewritingSite(() => rewrite, { files })
  const plain = documentsOf(await site.search('주차권 발급', { rewrite: false }))
  expect(documentsOf(await site.search('주차권 발급')).slice(0, 5)).toEqual(plain.slice(0, 5))

  rewrite = '안내 7호'
  expect(documentsOf(await site.search('주차권 발급')).slice(0, 4)).toContain(plain[0])
})

test.each([
  [{ status: 500 }, 'GENERATOR_FAILED'],
  [{ steps: ['체불'], finish: 'length' }, 'GENERATOR_CUT_OFF'],
  ['<think>체불 금품', 'GENERATOR_MALFORMED'],
  ['죄송합니다. 도와드릴 수 없습니다.', 'REWRITE_UNUSABLE'],
  [{ steps: ['체불 '.repeat(600)], finish: 'hang' }, 'REWRITE_UNUSABLE'],
])('search goes on without the rewrite: %#', async (reply, code) => {
  const site = await rewritingSite(reply)
  const { hits, degraded } = await site.search('주차권')
  expect(hits).toEqual((await site.search('주차권', { rewrite: false })).hits)
  expect(degraded).toMatchObject([{ part: 'rewriter', code }])
})

test("a rewrite whose search fails leaves the question's own hits", async () => {
  const embedder = await startEmbeddingServer()
  onTestFinished(() => embedder.close())
  const embedding = { model: 'bigrams', url: embedder.url }
  const site = await rewritingSite('체불 금품', { embedding })
  embedder.failWhen = (texts) => (String(texts).includes('체불') ? 400 : undefined)
  const result = await site.search('주차권 발급', { mode: 'vector' })
  expect(result.hits[0].document).toBe('parking.md')
  expect(result.degraded).toMatchObject([{ part: 'rewriter' }])
})

test('a silent model is given up on, but a cancelled search rejects', async () => {
  const search = { rewrite: { budgetMs: 50 } }
  const slow = await rewritingSite({ finish: 'hang' }, { search })
  const result = await slow.search('주차권')
  expect(documentsOf(result)).toEqual(['parking.md'])
  expect(result.degraded).toMatchObject([{ code: 'REWRITE_OUT_OF_TIME' }])

  const stop = new AbortController()
  const site = await rewritingSite({ steps: [() => stop.abort(new Error('gone'))], finish: 'hang' })
  await expect(site.search('주차권', { signal: stop.signal })).rejects.toThrow('gone')
})

test.each([{ llm: undefined }, { search: { rewrite: 'none' } }])(
  'with %j, search says why it did not rewrite, and ask does not try',
  async (settings) => {
    const site = await rewritingSite('체불 금품', settings)
    expect((await site.search('주차권')).degraded).toMatchObject([{ code: 'REWRITE_UNAVAILABLE' }])
    expect((await site.ask('주차권 발급')).degraded).toEqual([])
    expect(site.prompts()).toEqual([])
  },
)

test('a document that is closed between two of the searches is not served', async () => {
  let closing: Promise<unknown> | undefined
  const site = await rewritingSite('체불 금품')
  const { catalog } = site.workspace
  const read = catalog.read.bind(catalog)
  const { record } = site.workspace.dependencies
  // The search for the question as typed has ended when it is recorded.
  site.workspace.dependencies.record = (activity) => {
    if (activity.kind !== 'search' || closing) return record(activity)
    site.write({ 'parking.md': `---\nreaders: [hr]\n---\n${FILES['parking.md']}` })
    closing = site.open().then((other) => other.sync())
  }
  catalog.read = async (work) => {
    await closing
    return read(work)
  }
  expect(documentsOf(await site.search('주차권'))).toEqual(['pay.md'])
})

test('ask rewrites a follow-up from the questions alone', async () => {
  const site = await rewritingSite('유급 병가 일수')
  const history = [{ question: '연차휴가는 며칠인가요?', answer: '15일입니다.' }]
  await site.ask('그럼 병가는요?', { history })
  expect(site.prompts()).toEqual([
    '<earlier_question>\n연차휴가는 며칠인가요?\n</earlier_question>\n\n<question>\n그럼 병가는요?\n</question>',
  ])
})

test('ask gives the model the passage that only the rewrite finds', async () => {
  const site = await rewritingSite('체불 금품 청산')
  site.chat.reply = (request) =>
    isRewriting(request) ? '체불 금품 청산' : '체불된 금품은 14일 안에 지급한다. [1]'
  const answer = await site.ask(SLANG, { reader: as('staff') })
  expect(answer).toMatchObject({ kind: 'generated', citations: [{ document: 'pay.md' }] })
  expect((await site.ask(SLANG, { reader: as('staff'), rewrite: false })).answered).toBe(false)
})

test('a bad rewrite neither hides the right passage from the model nor gets quoted', async () => {
  const site = await rewritingSite('', { answers: { passages: 2 } })
  site.chat.reply = (request) => (isRewriting(request) ? '연차휴가는 며칠인가요?' : { status: 400 })
  const answer = await site.ask('주차권은 어디서 받아요?')
  expect(site.chat.requests.at(-1).messages[1].content).toContain('총무팀')
  expect(answer.answer).not.toContain('연차')
  expect((await site.ask('통근 버스 시간')).answered).toBe(false)
})

test('ask does not rewrite for an instant or a cached answer, or when told not to', async () => {
  const site = await rewritingSite('Sorry, I cannot.')
  await site.qa.import(jsonl(LEAVE), { llm: false })
  expect((await site.ask(LEAVE.q)).path).toBe('gate_instant')
  await site.ask('주차권 발급', { rewrite: false })
  expect(site.prompts()).toEqual([])

  await site.ask('주차권 발급')
  expect((await site.ask('주차권 발급', { reader: OPERATOR })).path).toBe('cache_exact')
  expect(site.prompts()).toHaveLength(1)
})

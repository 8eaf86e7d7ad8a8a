// The default local models beside sentence-transformers: fidelity, speed, memory and cold start.
// Usage: npm run build && npx tsx bench/models.ts CORPORA_FOLDER [SEARCHES]
import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { downloadModels } from '../src/models/download.js'
import { openEmbedder } from '../src/models/embedder.js'
import { openReranker } from '../src/models/reranker.js'
import { DEFAULT_EMBEDDING, DEFAULT_RERANKER, RERANKER_MODEL } from '../src/models/settings.js'
import { dot } from '../src/support/vectors.js'
import { sentenceTransformers } from './peers/sentence-transformers.js'
import { timed } from './support/measure.js'

const PASSAGE_CHARACTERS = 500
const TEXTS_PER_SEARCH = 10
const COLD_STARTS = 7

const [corpora, searchCount = '30'] = process.argv.slice(2)
if (!corpora) throw new Error('Give the folder that holds the corpora.')
const context = { env: process.env }
const here = (path: string) => new URL(path, import.meta.url)

const recordsOf = <T>(file: string): T[] =>
  readFileSync(join(corpora, file), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
const spread = <T>(items: T[], count: number) =>
  Array.from({ length: count }, (_, at) => items[Math.floor((at * items.length) / count)] as T)
async function run<T>(work: () => Promise<T>) {
  const { result, ms } = await timed(work)
  return { outputs: result, seconds: ms / 1000 }
}
const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length

const articles = recordsOf<{ _id: string; title: string; text: string }>(
  'kr-law-issues/corpus.jsonl',
).map(({ _id, title, text }) => ({ _id, text: `${title}\n${text}`.slice(0, PASSAGE_CHARACTERS) }))
const questions = recordsOf<{ text: string; relevant: string[] }>(
  'employee-questions/questions.jsonl',
).filter(({ relevant }) => relevant.length > 0)

async function benchEmbedder() {
  const texts = spread(articles, Number(searchCount) * TEXTS_PER_SEARCH).map(({ text }) => text)
  const embedder = await openEmbedder(DEFAULT_EMBEDDING, context)
  await embedder.embed(texts.slice(0, 32), 'passage')
  const ours = await run(() => embedder.embed(texts, 'passage'))
  const memoryMb = process.memoryUsage.rss() / 1e6
  await embedder.close()
  const theirs = sentenceTransformers({ model: DEFAULT_EMBEDDING.model, texts })
  const cosines = ours.outputs.map((vector, at) =>
    dot(vector, Float32Array.from(theirs.outputs[at] as number[])),
  )
  const rate = ({ seconds }: { seconds: number }) => (texts.length / seconds).toFixed(1)
  return {
    [`Cosine to fp32 on ${texts.length} passages: mean, worst`]: `${mean(cosines).toFixed(4)}, ${Math.min(...cosines).toFixed(4)}`,
    [`Passages a second: ours, theirs (${theirs.setting})`]: `${rate(ours)}, ${rate(theirs)}`,
    'Embedding, times as fast': (theirs.seconds / ours.seconds).toFixed(2),
    'Memory of this process after embedding, MB': memoryMb.toFixed(0),
  }
}

/** Each question's candidates are a relevant article and the 19 around it, which are hard to tell apart. */
async function benchReranker() {
  const searches = spread(questions, Number(searchCount)).map(({ text: query, relevant }) => {
    const start = Math.max(articles.findIndex(({ _id }) => _id === relevant[0]) - 10, 0)
    const candidates = articles.slice(start, start + 20)
    return {
      query,
      passages: candidates.map(({ text }) => text),
      isRelevant: candidates.map(({ _id }) => relevant.includes(_id)),
    }
  })
  const reranker = await openReranker(DEFAULT_RERANKER, context)
  const scoreAll = async (some: typeof searches) => {
    const logits = []
    for (const { query, passages } of some) logits.push(await reranker.score(query, passages))
    return logits
  }
  await scoreAll(searches.slice(0, 1))
  const ours = await run(() => scoreAll(searches))
  await reranker.close()
  const theirs = sentenceTransformers({ model: RERANKER_MODEL, searches })

  const exact = theirs.outputs.flat()
  const errors = ours.outputs.flat().map((logit, at) => Math.abs(logit - (exact[at] as number)))
  const ndcg = ({ outputs }: { outputs: number[][] }) =>
    mean(
      searches.map(({ isRelevant }, at) => ndcgAt10(outputs[at] as number[], isRelevant)),
    ).toFixed(3)
  const latencyMs = ({ seconds }: { seconds: number }) =>
    ((seconds * 1000) / searches.length).toFixed(0)
  return {
    'Logit error to fp32: mean, worst': `${mean(errors).toFixed(2)}, ${Math.max(...errors).toFixed(2)}`,
    [`nDCG@10 of ${searches.length} searches: ours, theirs`]: `${ndcg(ours)}, ${ndcg(theirs)}`,
    [`20 passages in ms: ours, theirs (${theirs.setting})`]: `${latencyMs(ours)}, ${latencyMs(theirs)}`,
    'Reranking, times as fast': (theirs.seconds / ours.seconds).toFixed(2),
  }
}

function ndcgAt10(logits: number[], isRelevant: boolean[]): number {
  const gain = (ranked: boolean[]) =>
    ranked.slice(0, 10).reduce((sum, hit, rank) => sum + Number(hit) / Math.log2(rank + 2), 0)
  const order = [...logits.keys()].sort((a, b) => (logits[b] as number) - (logits[a] as number))
  return gain(order.map((at) => isRelevant[at] as boolean)) / gain(isRelevant.filter(Boolean))
}

function benchColdStart() {
  const script = `
    const { openEmbedder } = await import('${here('../dist/models/embedder.js')}')
    const embedder = await openEmbedder(${JSON.stringify(DEFAULT_EMBEDDING)}, { env: process.env })
    await embedder.embed(['연차 휴가는 며칠인가요?'], 'query')
    console.log(Math.round(performance.now()))`
  const timesMs = Array.from({ length: COLD_STARTS }, () =>
    Number(execFileSync(process.execPath, ['--input-type=module', '--eval', script])),
  ).sort((left, right) => left - right)
  return { 'From starting Node to the first vector, median ms': timesMs[COLD_STARTS >> 1] }
}

await downloadModels({ embedding: DEFAULT_EMBEDDING, reranker: DEFAULT_RERANKER }, context)
for (const bench of [benchColdStart, benchEmbedder, benchReranker]) {
  for (const [name, value] of Object.entries(await bench())) console.log(`| ${name} | ${value} |`)
}

// Warm hybrid search beside LanceDB and Orama, with embedding and reranking aside. Ours is the whole
// library call, with its check in the catalog; the peers only return ids.
// Usage: NODE_OPTIONS=--max-old-space-size=10000 npx tsx bench/search-speed.ts CORPORA_FOLDER [PASSAGES [DATA_FOLDER]]
// DATA_FOLDER keeps our catalog for the next run.
import { writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { createAnalyser, EMPTY_DICTIONARY } from '../src/analysis/analyser.js'
import { loadConfig } from '../src/config/load.js'
import { Jeongbon } from '../src/library/jeongbon.js'
import { openEmbedder } from '../src/models/embedder.js'
import { dot } from '../src/support/vectors.js'
import { Workspace } from '../src/workspace/workspace.js'
import { openLanceDb, openOrama, type Peer, type PeerQuery } from './peers/engines.js'
import { medianMs, printTable, scratchFolder } from './support/measure.js'
import { realQuestions, syntheticDocuments, syntheticVector } from './support/synthetic.js'

const SHARES = [
  { principal: 'all', within: undefined },
  { principal: 'tenth', within: 10 },
  { principal: 'hundredth', within: 1 },
]
const WARM_UPS = 20
const SEARCHES = 31
const RECALL_SEARCHES = 10

const [corpora, count = '100000', data = scratchFolder()] = process.argv.slice(2)
if (!corpora) throw new Error('Give the folder that holds the corpora.')
const analyser = createAnalyser(EMPTY_DICTIONARY)
const documents = syntheticDocuments(corpora, Number(count))
const questions = realQuestions(corpora)

type Query = PeerQuery & { readonly text: string; readonly principal: string }
type Searcher = Record<keyof Peer, (query: Query) => Promise<string[]>>

function queryOf(at: number, share: (typeof SHARES)[number]): Query {
  const text = questions[at] as string
  const terms = analyser.queryTerms(text).map(({ term }) => term)
  return { text, terms, vector: syntheticVector(text), limit: 10, ...share }
}

async function openOurs(): Promise<Searcher> {
  const path = join(scratchFolder(), 'documents.jsonl')
  writeFileSync(path, documents.map(({ record }) => JSON.stringify(record)).join('\n'))
  const embedding = { model: 'synthetic', url: 'http://127.0.0.1/unused', tokensMax: 2048 }
  let asked: Float32Array
  const workspace = await Workspace.open({
    folder: resolve(data),
    config: loadConfig({ embedding, reranker: 'none', search: { queryModel: false } }, {}),
    context: { env: {} },
    dependencies: {
      openEmbedder: async (...args) => ({
        ...(await openEmbedder(...args)),
        embed: async (texts, role) => (role === 'query' ? [asked] : texts.map(syntheticVector)),
      }),
    },
  })
  const jeongbon = new Jeongbon(workspace)
  await jeongbon.sync({ path, name: 'documents.jsonl' })
  const search = async (mode: 'hybrid' | 'vector', { text, principal, vector }: Query) => {
    asked = vector
    const reader = { tenant: 'default', principals: [principal] }
    return (await jeongbon.search(text, { reader, mode })).hits.map(({ document }) => document)
  }
  return { hybrid: (query) => search('hybrid', query), nearest: (query) => search('vector', query) }
}

const passages = documents.map(({ record: { id, text }, level }) => ({
  id,
  level,
  vector: syntheticVector(text),
  get terms() {
    return analyser.terms(text)
  },
}))

/** Of the ten nearest readable passages by float32 vectors, the share that is found. */
async function recallOf({ nearest }: Searcher, query: Query): Promise<number> {
  const exact = passages
    .filter(({ level }) => level < (query.within ?? 100))
    .map(({ id, vector }) => ({ id, cosine: dot(vector, query.vector) }))
    .sort((left, right) => right.cosine - left.cosine)
  const found = await nearest(query)
  return exact.slice(0, 10).filter(({ id }) => found.includes(id)).length / 10
}

const ENGINES: Record<string, () => Promise<Searcher>> = {
  Jeongbon: openOurs,
  'LanceDB, exact': () => openLanceDb(scratchFolder(), passages),
  'LanceDB, IVF': () => openLanceDb(scratchFolder(), passages, { approximate: true }),
  Orama: () => openOrama(passages),
}

const rows = []
for (const [name, open] of Object.entries(ENGINES)) {
  const engine = await open()
  const row = [name]
  let recall = 0
  for (const share of SHARES) {
    const queries = Array.from({ length: WARM_UPS + SEARCHES }, (_, at) => queryOf(at, share))
    for (const query of queries.splice(0, WARM_UPS)) await engine.hybrid(query)
    row.push((await medianMs(SEARCHES, (at) => engine.hybrid(queries[at] as Query))).toFixed(1))
    for (const query of queries.slice(0, RECALL_SEARCHES)) recall += await recallOf(engine, query)
  }
  rows.push([...row, (recall / RECALL_SEARCHES / SHARES.length).toFixed(3)])
  console.error(rows.at(-1))
}
printTable([['p50, ms', 'All readable', '10%', '1%', 'Vector recall@10'], ...rows])

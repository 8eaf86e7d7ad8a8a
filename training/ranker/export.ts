// Writes the candidates of labelled questions, with their features, for train.py.
// Usage: npx tsx training/ranker/export.ts CORPORA_FOLDER DATA_FOLDER OUTPUT_JSONL
// Run it with a query model that was trained with --hold-out, or the ranker would trust it too much.
import { writeFileSync } from 'node:fs'
import {
  asAnotherEmbedder,
  halfOf,
  isRightPassage,
  type LabelledQuery,
  openSet,
  READER,
  readQueries,
} from '../../bench/support/retrieval-sets.js'
import { openReadContext, type ReadContext } from '../../src/documents/read-context.js'
import { checkPassages } from '../../src/documents/visibility.js'
import { fuse, normaliser } from '../../src/search/fusion.js'
import { legSignals, vectorWeightOf } from '../../src/search/leg-weights.js'
import { Legs } from '../../src/search/legs.js'
import { preferNamed } from '../../src/search/named.js'
import { featuresOf } from '../../src/search/ranker/features.js'
import { searchedIndex } from '../../src/search/searched-index.js'

const SETS = ['factory', 'public-body', 'start-up', 'held-out-articles', 'kr-law-issues']
const DEPTH = 20

const [corpora, data, output] = process.argv.slice(2)
if (!output)
  throw new Error('Give the folder of the corpora, one for the data, and a file to write.')

async function describe(context: ReadContext, query: LabelledQuery, mode: 'hybrid' | 'keyword') {
  const { generation, workspace } = context
  const legs = new Legs(context, generation, query.text, mode, undefined)
  const proposals = await legs.propose(await searchedIndex(context, generation), 200)
  const understanding = await legs.understanding()
  const vectorWeight = vectorWeightOf(context, proposals, understanding)
  const fused = fuse(proposals, { fusion: 'weighted', vectorWeight }).slice(0, 2 * DEPTH)
  const ids = fused.map(({ id }) => id)
  const { chunks } = await workspace.catalog.read((db) => checkPassages(db, context, ids))
  const pool = fused.map(({ id, explanation }) => {
    const chunk = chunks.get(id)
    return { chunk, score: explanation.fused.score, explanation, duplicates: [], parts: [chunk] }
  })
  const ranked = preferNamed(pool, query.text, generation.analyser, 2 * DEPTH)
  const features = featuresOf(
    ranked.slice(0, DEPTH),
    query.text,
    understanding,
    generation.analyser,
  )
  const [keywordWorth, vectorWorth] = [proposals.keyword, proposals.vector].map((hits = []) =>
    normaliser(hits),
  )
  return {
    signals: understanding.isTuned ? legSignals(proposals, understanding) : null,
    candidates: ranked.map(({ chunk, score, explanation: { keyword, vector } }, at) => ({
      isRight: isRightPassage(query, chunk),
      score,
      keyword: keyword ? keywordWorth(keyword) : 0,
      vector: vector ? vectorWorth(vector) : 0,
      features: features[at],
    })),
  }
}

const lines: string[] = []
for (const set of SETS) {
  // The other half of the lawyers' queries is kept for the benchmark.
  const all = await readQueries(corpora, set)
  const queries = all.filter((query) => set !== 'kr-law-issues' || halfOf(query) === 0)
  for (const setup of ['default', 'another embedder', 'no embedder']) {
    const dependencies = setup === 'another embedder' ? asAnotherEmbedder(data) : {}
    const workspace = await openSet(corpora, data, set, {}, dependencies)
    const context = await openReadContext(workspace, { reader: READER })
    for (const query of queries) {
      const row = await describe(context, query, setup === 'no embedder' ? 'keyword' : 'hybrid')
      lines.push(JSON.stringify({ set, setup, ...row }))
    }
    await workspace.close()
  }
}
writeFileSync(output, lines.join('\n'))

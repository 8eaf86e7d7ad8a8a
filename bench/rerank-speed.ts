// The default reranker beside sentence-transformers' CrossEncoder: speed, and what int8 costs.
// Usage: npx tsx bench/rerank-speed.ts CORPORA_FOLDER [SEARCHES]
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { estimate, ndcg, relevantGrades } from '../src/evaluation/metrics.js'
import { loadQuestions } from '../src/evaluation/questions.js'
import { pairedDifference } from '../src/evaluation/retrieval.js'
import { openReranker } from '../src/models/reranker.js'
import { MMARCO_MODEL, rerankerSchema } from '../src/models/settings.js'
import { sentenceTransformers } from './peers/sentence-transformers.js'
import { printTable, timed, withInterval } from './support/measure.js'

const PASSAGES = 20
const PASSAGE_CHARACTERS = 500

const [corpora, count = '120'] = process.argv.slice(2)
if (!corpora) throw new Error('Give the folder that holds the corpora.')

const articles = readFileSync(join(corpora, 'kr-law-issues/corpus.jsonl'), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line))
const { questions } = await loadQuestions(join(corpora, 'employee-questions'))
const answerable = questions.filter(({ relevant }) => relevantGrades(relevant).length > 0)

/** A relevant article and the 19 around it, which are hard to tell apart. */
const searches = Array.from({ length: Number(count) }, (_, at) => {
  const { text, relevant } = answerable[Math.floor((at * answerable.length) / Number(count))]
  const start = Math.max(articles.findIndex(({ _id }) => _id in relevant) - PASSAGES / 2, 0)
  const near = articles.slice(start, start + PASSAGES)
  const passages = near.map((one) => `${one.title}\n${one.text}`.slice(0, PASSAGE_CHARACTERS))
  return { query: text, passages, relevant, ids: near.map(({ _id }) => _id) }
})

const reranker = await openReranker(rerankerSchema.parse({ model: MMARCO_MODEL }), {
  env: process.env,
})
await reranker.score(searches[0].query, searches[0].passages)
const ours = await timed(async () => {
  const logits = []
  for (const { query, passages } of searches) logits.push(await reranker.score(query, passages))
  return logits
})
await reranker.close()
const theirs = sentenceTransformers({ model: MMARCO_MODEL, searches })

const scoresOf = (logits: number[][]) =>
  searches.map(({ ids, relevant }, at) => {
    const order = [...ids.keys()].sort((left, right) => logits[at][right] - logits[at][left])
    return ndcg(
      order.map((place) => ids[place]),
      relevant,
      10,
    )
  })
const row = (name: string, ms: number, logits: number[][]) => [
  name,
  (ms / searches.length).toFixed(0),
  estimate(scoresOf(logits)).mean.toFixed(3),
]
printTable([
  [`${searches.length} searches`, `${PASSAGES} passages, ms`, 'nDCG@10'],
  row('Jeongbon', ours.ms, ours.result),
  row(`CrossEncoder (${theirs.setting})`, theirs.seconds * 1000, theirs.outputs),
  [
    'Ratio, and difference',
    `${((theirs.seconds * 1000) / ours.ms).toFixed(1)}×`,
    withInterval(pairedDifference(scoresOf(ours.result), scoresOf(theirs.outputs))),
  ],
])

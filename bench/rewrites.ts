// What rewriting adds to search, and what a bad rewrite costs. A mock chat server replays the
// model-written replies of data/recorded-rewrites.tsv, so no chat model is needed.
// Usage: npx tsx bench/rewrites.ts CORPORA_FOLDER DATA_FOLDER [--no-rerank]
// DATA_FOLDER keeps the vectors, so only the first run is slow.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { loadQuestions } from '../src/evaluation/questions.js'
import { evaluateRetrieval, pairedDifference } from '../src/evaluation/retrieval.js'
import { openJeongbon } from '../src/index.js'
import { inert, section } from '../src/models/chat/prompt-text.js'
import { startChatServer } from '../test/support/chat-server.js'
import { printTable, withInterval } from './support/measure.js'

const [corpora, data, flag] = process.argv.slice(2)
if (!corpora || !data) throw new Error('Give the folder of the corpora, and one for the data.')

const recorded = readFileSync(new URL('../data/recorded-rewrites.tsv', import.meta.url), 'utf8')
const rows = recorded.trim().split('\n').slice(1)
const replies = new Map(rows.map((row) => row.split('\t') as [string, string]))
const { questions } = await loadQuestions(join(corpora, 'employee-questions'))

const chat = await startChatServer()
const jeongbon = await openJeongbon({
  data,
  config: {
    llm: { model: 'recorded', url: chat.url },
    ...(flag === '--no-rerank' && { reranker: 'none' }),
  },
})
if (!(await jeongbon.status()).generation) {
  const { corpus } = await loadQuestions(join(corpora, 'kr-law-issues'))
  await jeongbon.sync({ path: corpus, name: 'corpus' })
}

/** Each question gets the reply of the one `shift` places after it. Without it, none is asked for. */
async function scoresOf(shift?: number) {
  chat.reply = ({ messages }) => {
    const prompt = messages.at(-1).content
    const at = questions.findIndex(({ text }) => prompt === section('question', inert(text)))
    return (
      (at >= 0 && replies.get(questions[(at + shift) % questions.length].id)) || { status: 404 }
    )
  }
  const reader = { tenant: 'default', principals: [] }
  return evaluateRetrieval(questions, async (text) => {
    const rewrite = shift !== undefined
    const { hits, degraded } = await jeongbon.search(text, { reader, rewrite, perDocument: 1 })
    if (degraded[0]) throw new Error(degraded[0].message)
    return hits.flatMap((hit) => [hit, ...hit.alsoIn]).map(({ document }) => document)
  })
}

const reports = {
  'As typed': await scoresOf(),
  "With a large model's rewrite": await scoresOf(0),
  "With another question's rewrite": await scoresOf(37),
}
await Promise.all([jeongbon.close(), chat.close()])

const each = ({ perQuestion }): number[] => perQuestion.map(({ ndcg10 }) => ndcg10)
const half = (scores: number[], parity: number): string => {
  const own = scores.filter((_, at) => at % 2 === parity)
  return (own.reduce((sum, score) => sum + score) / own.length).toFixed(3)
}
printTable([
  ['Query', 'nDCG@10', 'Gain', 'Odd, even questions'],
  ...Object.entries(reports).map(([name, report]) => [
    name,
    withInterval(report.ndcg10),
    name === 'As typed'
      ? ''
      : withInterval(pairedDifference(each(report), each(reports['As typed']))),
    [0, 1].map((parity) => half(each(report), parity)).join(', '),
  ]),
])

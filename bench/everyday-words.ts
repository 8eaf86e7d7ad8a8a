// What the built-in everyday words add to keyword search.
// Usage: npx tsx bench/everyday-words.ts CORPORA_FOLDER
import { join } from 'node:path'
import { loadQuestions } from '../src/evaluation/questions.js'
import { pairedDifference } from '../src/evaluation/retrieval.js'
import { openJeongbon } from '../src/index.js'
import { printTable, scratchFolder, withInterval } from './support/measure.js'

/** Each corpus, and the sets of questions about it. */
const SETS = {
  'kr-law-issues': ['employee-questions', 'kr-law-issues'],
  'autorag-ko': ['autorag-ko'],
}

const [corpora] = process.argv.slice(2)
if (!corpora) throw new Error('Give the folder that holds the corpora.')

async function scoresOf(documents: string, sets: string[], dictionary: { everyday?: false }) {
  const config = { embedding: 'none', reranker: 'none', dictionary } as const
  const jeongbon = await openJeongbon({ data: scratchFolder(), config })
  await jeongbon.sync({ path: (await loadQuestions(join(corpora, documents))).corpus })
  const reader = { tenant: 'default', principals: [] }
  const scores: number[][] = []
  for (const set of sets) {
    const { perQuestion } = await jeongbon.evaluate(join(corpora, set), { reader })
    scores.push(perQuestion.map(({ ndcg10 }) => ndcg10))
  }
  await jeongbon.close()
  return scores
}

const rows = []
for (const [documents, sets] of Object.entries(SETS)) {
  const standard = await scoresOf(documents, sets, {})
  const literal = await scoresOf(documents, sets, { everyday: false })
  for (const [at, set] of sets.entries())
    rows.push([set, withInterval(pairedDifference(standard[at], literal[at]))])
}
printTable([['Set', 'Gain in keyword nDCG@10'], ...rows])

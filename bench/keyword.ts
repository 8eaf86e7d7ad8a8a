// Keyword nDCG@10 of the analyser and the embedded index alone, with and without everyday words.
// Usage: npx tsx bench/keyword.ts CORPORA_FOLDER
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createAnalyser, EMPTY_DICTIONARY } from '../src/analysis/analyser.js'
import type { Analyser } from '../src/analysis/types.js'
import { loadQuestions } from '../src/evaluation/questions.js'
import { type Estimate, evaluateRetrieval, pairedDifference } from '../src/evaluation/retrieval.js'
import { sha256 } from '../src/identity/hash.js'
import { openEmbeddedIndex } from '../src/indexes/embedded/index.js'
import type { Passage } from '../src/indexes/types.js'
import { readJsonLines } from '../src/support/lines.js'

const SETS = [
  { name: 'kr-law-issues', documents: 'kr-law-issues', chunkCharacters: 500 },
  { name: 'employee-questions', documents: 'kr-law-issues', chunkCharacters: 500 },
  { name: 'autorag-ko', documents: 'autorag-ko', chunkCharacters: 500 },
  { name: 'korquad-dev', documents: 'korquad-dev', chunkCharacters: 500 },
  { name: 'scifact', documents: 'scifact', chunkCharacters: 1300 },
]

/** Pieces of about equal length, cut after a sentence or a line. */
function cut(text: string, characters: number): string[] {
  const size = text.length / Math.ceil(text.length / characters)
  const pieces = ['']
  for (const sentence of text.split(/(?<=\n|\. )/)) {
    if ((pieces.at(-1) as string).length >= size) pieces.push('')
    pieces[pieces.length - 1] += sentence
  }
  return pieces
}

async function readPassages(corpus: string, characters: number, analyser: Analyser) {
  const passages: Passage[] = []
  const documentOf = new Map<string, string>()
  for await (const record of readJsonLines(corpus)) {
    if ('fault' in record) throw new Error(record.fault.message)
    const { _id, title, text } = record.value as Record<'_id' | 'title' | 'text', string>
    for (const piece of cut(text, characters)) {
      const id = sha256(String(passages.length))
      const terms = analyser.terms(`${title}\n${piece}`)
      passages.push({
        id,
        sourceKey: sha256(_id),
        stamp: '1',
        terms,
        facets: { tags: ['all'], intervals: {} },
      })
      documentOf.set(id, _id)
    }
  }
  return { passages, documentOf }
}

const show = ({ mean, low, high }: Estimate) =>
  `${mean.toFixed(3)} (${low.toFixed(3)} to ${high.toFixed(3)})`

const corpora = process.argv[2]
if (!corpora) throw new Error('Give the folder that holds the corpora.')
const folder = mkdtempSync(join(tmpdir(), 'jeongbon-bench-'))
const standard = createAnalyser(EMPTY_DICTIONARY)
const literal = createAnalyser({ ...EMPTY_DICTIONARY, everyday: false })

console.log('| Set | nDCG@10 | Recall@10 | Gain from everyday words |\n| --- | --- | --- | --- |')
for (const { name, documents, chunkCharacters } of SETS) {
  const { questions } = await loadQuestions(join(corpora, name))
  const { corpus = '' } = await loadQuestions(join(corpora, documents))
  const { passages, documentOf } = await readPassages(corpus, chunkCharacters, standard)
  const index = await openEmbeddedIndex(folder, { name: 'bench', alias: 'bench', dimensions: 0 })
  await index.upsert(passages)
  const evaluate = (analyser: Analyser) =>
    evaluateRetrieval(questions, async (text) => {
      const hits = await index.search({ terms: analyser.queryTerms(text), filter: [], limit: 100 })
      return hits.map(({ id }) => documentOf.get(id) as string)
    })
  const [report, without] = [await evaluate(standard), await evaluate(literal)]
  const gain = pairedDifference(
    report.perQuestion.map(({ ndcg10 }) => ndcg10),
    without.perQuestion.map(({ ndcg10 }) => ndcg10),
  )
  console.log(
    `| ${name} | ${show(report.ndcg10)} | ${report.recall[10].mean.toFixed(3)} | ${show(gain)} |`,
  )
  await index.drop()
}
rmSync(folder, { recursive: true })

// Keyword nDCG@10 of the default chunker, the analyser and the embedded index, by document.
// Usage: npx tsx bench/keyword.ts CORPORA_FOLDER [SET]…
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createAnalyser, EMPTY_DICTIONARY } from '../src/analysis/analyser.js'
import type { Analyser } from '../src/analysis/types.js'
import { createChunker, DEFAULT_CHUNKING } from '../src/chunking/chunker.js'
import { loadQuestions } from '../src/evaluation/questions.js'
import { type Estimate, evaluateRetrieval, pairedDifference } from '../src/evaluation/retrieval.js'
import { toContent } from '../src/formats/content.js'
import { parseMarkdown } from '../src/formats/text/markdown.js'
import { sha256 } from '../src/identity/hash.js'
import { openEmbeddedIndex } from '../src/indexes/embedded/index.js'
import type { Passage } from '../src/indexes/types.js'
import { readJsonLines } from '../src/support/lines.js'

/** Each set of questions, and the set whose documents it asks about. */
const SETS = {
  'kr-law-issues': 'kr-law-issues',
  'employee-questions': 'kr-law-issues',
  'autorag-ko': 'autorag-ko',
  'korquad-dev': 'korquad-dev',
  scifact: 'scifact',
}

async function readPassages(corpus: string, analyser: Analyser) {
  const chunker = createChunker(DEFAULT_CHUNKING)
  const passages: Passage[] = []
  const documentOf = new Map<string, string>()
  for await (const record of readJsonLines(corpus)) {
    if ('fault' in record) throw new Error(record.fault.message)
    const { _id, title, text } = record.value as Record<'_id' | 'title' | 'text', string>
    for (const chunk of chunker.chunk(toContent(parseMarkdown(text).blocks), () => true)) {
      const id = sha256(String(passages.length))
      const terms = analyser.terms([title, ...chunk.headingPath, chunk.text].join('\n'))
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

const [corpora, ...chosen] = process.argv.slice(2)
if (!corpora) throw new Error('Give the folder that holds the corpora.')
const folder = mkdtempSync(join(tmpdir(), 'jeongbon-bench-'))
const standard = createAnalyser(EMPTY_DICTIONARY)
const literal = createAnalyser({ ...EMPTY_DICTIONARY, everyday: false })

console.log('| Set | nDCG@10 | Recall@10 | Gain from everyday words |\n| --- | --- | --- | --- |')
for (const [name, documents] of Object.entries(SETS)) {
  if (chosen.length > 0 && !chosen.includes(name)) continue
  const { questions } = await loadQuestions(join(corpora, name))
  const { corpus = '' } = await loadQuestions(join(corpora, documents))
  const { passages, documentOf } = await readPassages(corpus, standard)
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

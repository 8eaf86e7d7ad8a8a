// What verified questions do for search: half of a set is verified, and the other half is asked.
// Usage: npx tsx bench/verified-leads.ts CORPORA_FOLDER DATA_FOLDER, after quality.ts has filled it.
import { cpSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { relevantGrades } from '../src/evaluation/metrics.js'
import { loadQuestions } from '../src/evaluation/questions.js'
import { openJeongbon } from '../src/index.js'
import { printTable, scratchFolder, withInterval } from './support/measure.js'

const EVIDENCE_MAX = 8
const tenant = 'kr-law-issues'

const [corpora, data] = process.argv.slice(2)
if (!corpora || !data) throw new Error('Give the folder of the corpora, and that of the data.')
const jsonLines = (rows: readonly object[]) => rows.map((row) => JSON.stringify(row)).join('\n')

const rows = []
for (const set of ['kr-law-issues', 'employee-questions']) {
  const folder = scratchFolder()
  cpSync(data, folder, { recursive: true })
  const jeongbon = await openJeongbon({
    data: folder,
    config: { reranker: 'none', search: { queryModel: false } },
  })
  const reader = { tenant, principals: [] }
  const firstChunks = new Map<string, { chunkId: string; text: string }>()
  for await (const chunk of jeongbon.chunks({ reader }))
    if (chunk.ordinal === 0) firstChunks.set(chunk.document, chunk)

  const { questions } = await loadQuestions(join(corpora, set))
  const labelled = questions.filter(({ relevant }) => relevantGrades(relevant).length > 0)
  // One case's issues follow each other, so that set is cut in the middle.
  const isVerified = (at: number) => (set === tenant ? at < labelled.length / 2 : at % 2 === 0)
  const asked = join(folder, 'asked.jsonl')
  const others = labelled.filter((_, at) => !isVerified(at))
  writeFileSync(asked, jsonLines(others.map(({ id, ...rest }) => ({ _id: id, ...rest }))))
  const before = await jeongbon.evaluate(asked, { reader })

  const verified = labelled
    .filter((_, at) => isVerified(at))
    .map(({ text, relevant }) => {
      const [first, ...more] = Object.keys(relevant).flatMap((id) => firstChunks.get(id) ?? [])
      const also = more.slice(0, EVIDENCE_MAX - 1).map(({ chunkId }) => ({ chunkId }))
      return { q: text, a: first.text, chunkId: first.chunkId, also }
    })
  const { imported } = await jeongbon.qa.import(Buffer.from(jsonLines(verified)), { tenant })
  const after = await jeongbon.evaluate(asked, { reader })
  rows.push([set, imported, others.length, withInterval(before.ndcg10), withInterval(after.ndcg10)])
  await jeongbon.close()
}
printTable([['Set', 'Verified', 'Asked', 'nDCG@10 without them', 'With them'], ...rows])

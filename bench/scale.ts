// How the CLI grows with the documents: a first sync, a sync with no change, and a cold search.
// Usage: npm run build && npx tsx bench/scale.ts CORPORA_FOLDER [DOCUMENTS]…
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { medianMs, printTable, runCli, scratchFolder } from './support/measure.js'
import { realQuestions, startVectorServer, syntheticDocuments } from './support/synthetic.js'

const [corpora, ...sizes] = process.argv.slice(2)
if (!corpora) throw new Error('Give the folder that holds the corpora.')
const { url } = await startVectorServer()
const questions = realQuestions(corpora)

async function measure(count: number): Promise<number[]> {
  const folder = scratchFolder()
  const lines = syntheticDocuments(corpora, count).map(({ record }) => JSON.stringify(record))
  writeFileSync(join(folder, 'documents.jsonl'), lines.join('\n'))
  const settings = { embedding: { model: 'synthetic', url, tokensMax: 2048 }, reranker: 'none' }
  writeFileSync(join(folder, 'jeongbon.yaml'), JSON.stringify(settings))

  const first = await runCli(folder, 'sync', 'documents.jsonl')
  const again = await runCli(folder, 'sync', 'documents.jsonl')
  const searchMs = await medianMs(7, (at) => runCli(folder, 'search', questions[at], '--as', 'all'))
  return [count, first.ms / 1000, first.peakMib, again.ms / 1000, searchMs]
}

const rows: number[][] = []
for (const size of sizes.length > 0 ? sizes : [10_000, 100_000])
  rows.push(await measure(Number(size)))
const growth = (rows.at(-1) as number[]).map((value, at) => `${(value / rows[0][at]).toFixed(1)}×`)
printTable([
  [
    'Documents',
    'First sync, s',
    'Its peak memory, MiB',
    'Sync with no change, s',
    'Cold search, ms',
  ],
  ...rows.map((row) => row.map((value) => value.toFixed(value < 100 ? 1 : 0))),
  growth,
])

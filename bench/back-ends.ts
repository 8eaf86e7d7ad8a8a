// Each index beside the embedded one: keyword nDCG@10 on kr-law-issues, then storage and speed on
// copies of its passages, with random vectors. The servers must be running (scripts/servers.sh).
// Usage: npx tsx bench/back-ends.ts CORPORA_FOLDER PASSAGES TYPE...
import { mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createAnalyser, EMPTY_DICTIONARY } from '../src/analysis/analyser.js'
import { loadQuestions } from '../src/evaluation/questions.js'
import { evaluateRetrieval } from '../src/evaluation/retrieval.js'
import { openIndex } from '../src/indexes/open.js'
import { indexSchema } from '../src/indexes/settings.js'
import type { IndexAddress, Passage, SearchIndex } from '../src/indexes/types.js'
import { batches } from '../src/support/collections.js'
import { readJsonLines } from '../src/support/lines.js'
import { openPool } from '../src/support/postgres.js'
import { anyOf, passage, scattered, times, uniqueAddress } from '../test/indexes/fixtures.js'
import { urls } from '../test/servers/urls.js'

const DIMENSIONS = 384
const PASSAGE_CHARACTERS = 500
const TIMED_QUERIES = 60
const OPEN = ['r0open', 'r1open', 'r2open', 'r3open']
const filter = OPEN.map((tag) => anyOf(tag, 'r0hr', 'r0seoul'))

const [corpora, size, ...types] = process.argv.slice(2)
if (!corpora || !Number(size)) throw new Error('Give the corpora folder, a size and index types.')
const context = { env: process.env }
const analyser = createAnalyser(EMPTY_DICTIONARY)
const { questions, corpus = '' } = await loadQuestions(join(corpora, 'kr-law-issues'))

const pieces: { document: string; terms: string[] }[] = []
for await (const record of readJsonLines(corpus)) {
  if ('fault' in record) throw new Error(record.fault.message)
  const { _id, title, text } = record.value as Record<'_id' | 'title' | 'text', string>
  const length = Math.ceil(text.length / Math.ceil(text.length / PASSAGE_CHARACTERS))
  for (const piece of batches([...text], length)) {
    pieces.push({ document: _id, terms: analyser.terms(`${title}\n${piece.join('')}`) })
  }
}
const passages = times(Math.max(pieces.length, Number(size)), (n) =>
  passage(`${n}`, { ...pieces[n % pieces.length], vector: scattered(n, DIMENSIONS), tags: OPEN }),
)
const documentOf = new Map(pieces.map(({ document }, n) => [(passages[n] as Passage).id, document]))

async function millisecondsOf(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now()
  await work()
  return performance.now() - startedAt
}

async function medianMs(search: (n: number) => Promise<unknown>): Promise<string> {
  const taken: number[] = []
  for (let n = 0; n < TIMED_QUERIES; n++) taken.push(await millisecondsOf(() => search(n)))
  return (taken.sort((left, right) => left - right)[TIMED_QUERIES / 2] as number).toFixed(0)
}

/** Nothing for a server that does not say. */
async function bytesOf(type: string, { name }: IndexAddress, folder: string) {
  if (type === 'embedded') {
    return readdirSync(folder).reduce((sum, file) => sum + statSync(join(folder, file)).size, 0)
  }
  if (type === 'postgres') {
    const pool = await openPool(urls.postgres, context)
    const statement = `select sum(pg_total_relation_size(relid)) as bytes
      from pg_stat_user_tables where starts_with(relname, $1)`
    return Number((await pool.query(statement, [name]).finally(() => pool.end())).rows[0].bytes)
  }
  if (type !== 'opensearch' && type !== 'elasticsearch') return undefined
  const stats = await (await fetch(`${urls[type]}/${name}/_stats/store`)).json()
  return stats._all.primaries.store.size_in_bytes as number
}

async function measure(index: SearchIndex, bytes: () => Promise<number | undefined>) {
  const byTerms = (text: string, limit: number) =>
    index.search({ terms: analyser.queryTerms(text), filter, limit })
  let writeMs = await millisecondsOf(() => index.upsert(passages.slice(0, pieces.length)))
  const { ndcg10 } = await evaluateRetrieval(questions, async (text) =>
    (await byTerms(text, 100)).map(({ id }) => documentOf.get(id) as string),
  )
  writeMs += await millisecondsOf(() => index.upsert(passages.slice(pieces.length)))
  await index.compact()
  const stored = await bytes()
  return [
    ndcg10.mean.toFixed(3),
    stored ? (stored / passages.length / 1000).toFixed(1) : '',
    Math.round((1000 * passages.length) / writeMs),
    await medianMs((n) => byTerms(questions[(n * 11) % questions.length]?.text ?? '', 50)),
    await medianMs((n) =>
      index.search({ vector: scattered(-2 - n, DIMENSIONS), filter, limit: 50 }),
    ),
  ]
}

console.log('| Index | Keyword nDCG@10 | kB a passage | Writes a second | Keyword ms | Vector ms |')
console.log('| --- | --- | --- | --- | --- | --- |')
for (const type of ['embedded', ...types]) {
  const folder = mkdtempSync(join(tmpdir(), 'jeongbon-bench-'))
  const settings = indexSchema.parse({ type, url: urls[type as keyof typeof urls] })
  const address = uniqueAddress(DIMENSIONS)
  const index = await openIndex(settings, address, { folder }, context)
  try {
    const row = await measure(index, () => bytesOf(type, address, folder))
    console.log(`| ${type} | ${row.join(' | ')} |`)
  } finally {
    await index.drop()
    await index.close()
    rmSync(folder, { recursive: true })
  }
}

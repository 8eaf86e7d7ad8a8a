// Each index beside the embedded one, on kr-law-issues with the default embedder and no reranker.
// Usage: npx tsx bench/back-ends.ts CORPORA_FOLDER DATA_FOLDER TYPE...
// The corpus is embedded once, into the data folder. Each server is started and stopped in turn.
import { readdirSync, statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { sql } from 'kysely'
import { loadConfig } from '../src/config/load.js'
import type { Settings } from '../src/config/schema.js'
import { loadQuestions } from '../src/evaluation/questions.js'
import { openIndex } from '../src/indexes/open.js'
import type { SearchIndex } from '../src/indexes/types.js'
import { Jeongbon } from '../src/library/jeongbon.js'
import { openEmbedder } from '../src/models/embedder.js'
import { type Surroundings, Workspace } from '../src/workspace/workspace.js'
import { borrowServer } from '../test/servers/borrow-server.js'
import { createSchema } from '../test/servers/postgres-schema.js'
import { urls } from '../test/servers/urls.js'

const [corpora, data, ...types] = process.argv.slice(2)
if (!corpora || !data) throw new Error('Give the corpora folder, a data folder and index types.')
const set = join(corpora, 'kr-law-issues')
const { corpus } = await loadQuestions(set)
const context = { env: process.env }

/** Every index gets the same query vectors, and its search time holds no model. */
const queryVectors = new Map<string, Promise<Float32Array[]>>()
const openRemembering: Surroundings['openEmbedder'] = async (...settings) => {
  const embedder = await openEmbedder(...settings)
  return {
    identity: embedder.identity,
    fits: (text) => embedder.fits(text),
    close: () => embedder.close(),
    embed(texts, role) {
      if (role === 'passage') return embedder.embed(texts, role)
      const vectors = queryVectors.get(String(texts)) ?? embedder.embed(texts, role)
      queryVectors.set(String(texts), vectors)
      return vectors
    },
  }
}

function bytesInFolder(prefix: string): number {
  const files = readdirSync(data).filter(
    (file) => file.startsWith(prefix) && /\.sqlite$/.test(file),
  )
  return files.reduce((sum, file) => sum + statSync(join(data, file)).size, 0)
}

/** Of the index and of the catalog; nothing for a server that does not say. */
async function sizesOf(type: string, name: string, { catalog }: Workspace): Promise<number[]> {
  if (type === 'embedded') return [bytesInFolder(name), bytesInFolder('catalog')]
  if (type === 'postgres') {
    const sizes = sql<{ bytes: number }>`select
      starts_with(relname, ${name}) as of_index, sum(pg_total_relation_size(relid)) as bytes
      from pg_stat_user_tables where schemaname = current_schema()
      group by 1 order by 1 desc`
    return (await catalog.read((db) => sizes.execute(db))).rows.map(({ bytes }) => bytes)
  }
  if (type !== 'opensearch' && type !== 'elasticsearch') return []
  const stats = await (await fetch(`${urls[type]}/${name}/_stats/store`)).json()
  return [stats._all.primaries.store.size_in_bytes]
}

async function measure(type: string, settings: Settings): Promise<void> {
  const searchMs: number[] = []
  let held: { index: SearchIndex; name: string } | undefined
  const surroundings: Partial<Surroundings> = {
    openEmbedder: openRemembering,
    record: (activity) => activity.kind === 'search' && searchMs.push(activity.durationMs),
    async openIndex(settings, address, ...rest) {
      held = { index: await openIndex(settings, address, ...rest), name: address.name }
      return held.index
    },
  }
  const config = loadConfig({ reranker: 'none', ...settings }, context.env)
  const workspace = await Workspace.open({ folder: resolve(data), config, context, surroundings })
  const jeongbon = new Jeongbon(workspace)
  try {
    if (settings.catalog) await jeongbon.maintenance.copyCatalog()
    const { failures, embedded } = await jeongbon.sync({ path: corpus })
    if (failures.length > 0) throw new Error(failures[0]?.message)
    const evaluate = async (mode: 'hybrid' | 'keyword') => {
      searchMs.length = 0
      const reader = { tenant: 'default', principals: ['hr'] }
      const { ndcg10, degraded } = await jeongbon.evaluate(set, { reader, mode })
      if (degraded.length > 0) throw new Error(degraded[0]?.message)
      return ndcg10.mean.toFixed(3)
    }
    const scores = [await evaluate('keyword'), await evaluate('hybrid')]
    const medianMs = searchMs.sort((left, right) => left - right)[searchMs.length >> 1]
    const { chunks } = await jeongbon.status()
    const { index, name } = held as NonNullable<typeof held>
    const sizes = await sizesOf(type, name, workspace)
    const perPassage = [0, 1].map((at) => (sizes[at] ? (sizes[at] / chunks / 1000).toFixed(1) : ''))
    const row = [type, chunks, embedded, ...scores, medianMs.toFixed(0), ...perPassage]
    console.log(`| ${row.join(' | ')} |`)
    if (type !== 'embedded') await index.drop()
  } finally {
    await jeongbon.close()
  }
}

const COLUMNS = ['Index', 'Passages', 'Embedded', 'Keyword nDCG@10', 'Hybrid nDCG@10', 'Hybrid ms']
console.log(`| ${COLUMNS.join(' | ')} | Index kB a passage | Catalog kB a passage |`)
await measure('embedded', {})
for (const type of types as (keyof typeof urls)[]) {
  const giveBack = await borrowServer(type)
  const schema = type === 'postgres' ? await createSchema() : undefined
  try {
    const settings = schema
      ? { catalog: schema.url, index: { type } }
      : { index: { type, url: urls[type] } }
    await measure(type, settings as Settings)
  } finally {
    await schema?.drop()
    await giveBack?.()
  }
}

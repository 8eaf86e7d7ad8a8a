// The operator's tools on 50,000 passages, as shares of the first sync with an instant embedder.
// Usage: npx tsx bench/check-scale.ts [postgres] [opensearch] [elasticsearch] [qdrant] [chroma]
// The servers are those of `scripts/servers.sh start NAME`.
import { randomBytes } from 'node:crypto'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import pg from 'pg'
import { type Jeongbon, openJeongbon, type Settings } from '../src/index.js'
import { urls } from '../test/servers/urls.js'
import { startEmbeddingServer } from '../test/support/embedding-server.js'

const [DOCUMENTS, SECTIONS] = [2_500, 20]
const folder = mkdtempSync(join(tmpdir(), 'jeongbon-bench-'))
const embedder = await startEmbeddingServer({ dimensions: 32 })
const embedding = { model: 'bigrams', url: embedder.url, batchSize: 256 }
let syncMs = 0

async function timed<T>(name: string, work: () => Promise<T>, note: (result: T) => unknown) {
  const started = performance.now()
  const result = await work()
  const ms = performance.now() - started
  syncMs ||= ms
  console.log(
    `${name}: ${(ms / 1000).toFixed(1)} s, ${(ms / syncMs).toFixed(2)} of the sync; ${note(result)}`,
  )
}

async function using(settings: Settings, work: (jeongbon: Jeongbon) => Promise<void>) {
  const config = { embedding, reranker: 'none' as const, ...settings }
  const jeongbon = await openJeongbon({ data: join(folder, 'data'), config })
  await work(jeongbon).finally(() => jeongbon.close())
}

const check = (name: string, { maintenance }: Jeongbon, repair = false) =>
  timed(
    name,
    () => maintenance.check({ repair }),
    ({ problems, embedded }) =>
      `problems [${problems.map(({ message }) => message)}], embedded ${embedded}`,
  )

async function onPostgres() {
  const schema = `bench_${randomBytes(6).toString('hex')}`
  const client = new pg.Client(urls.postgres)
  await client.connect()
  await client.query(`create extension if not exists vector schema public; create schema ${schema}`)
  const url = new URL(urls.postgres)
  url.searchParams.set('options', `-csearch_path=${schema},public`)
  await using({ catalog: url.href, index: { type: 'postgres' } }, async (jeongbon) => {
    await timed(
      'postgres, copy',
      () => jeongbon.maintenance.copyCatalog(),
      ({ embedded }) => `embedded ${embedded}`,
    )
    await check('postgres, check', jeongbon)
    await timed(
      'postgres, gc',
      () => jeongbon.maintenance.gc(),
      ({ vectors }) => `${vectors} vectors`,
    )
  }).finally(() => client.query(`drop schema ${schema} cascade`).finally(() => client.end()))
}

try {
  const section = (id: number, n: number) =>
    `## 제${n + 1}조\n\n${id}번 규정의 ${n}번째 기준은 결재 뒤에 보관한다.`
  const record = (id: number) =>
    JSON.stringify({
      id: `d${id}`,
      text: Array.from({ length: SECTIONS }, (_, n) => section(id, n)).join('\n\n'),
    })
  const path = join(folder, 'rules.jsonl')
  writeFileSync(path, Array.from({ length: DOCUMENTS }, (_, id) => record(id)).join('\n'))

  await using({}, async (jeongbon) => {
    const { maintenance, documents } = jeongbon
    await timed(
      'sync',
      () => jeongbon.sync({ path }),
      ({ embedded }) => `embedded ${embedded}`,
    )
    await check('embedded, check', jeongbon)
    await timed(
      'embedded, purge',
      () => documents.purge('d7'),
      ({ isVerified }) => `verified ${isVerified}`,
    )
    await timed(
      'embedded, backup',
      () => maintenance.backup(join(folder, 'backup')),
      ({ bytes }) => `${bytes} bytes`,
    )
  })
  for (const type of process.argv.slice(2) as ('postgres' | 'opensearch')[]) {
    if (type === 'postgres') await onPostgres()
    else {
      await using({ index: { type, url: urls[type] } }, async (jeongbon) => {
        await check(`${type}, rebuild`, jeongbon, true)
        await check(`${type}, check`, jeongbon)
      })
    }
  }
} finally {
  await embedder.close()
  rmSync(folder, { recursive: true })
}

// One worker against four, and four of which one is killed, with a slow embedding server.
// Usage: npm run build && npx tsx bench/workers.ts [postgres]
import assert from 'node:assert/strict'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { loadConfig } from '../src/config/load.js'
import type { Settings } from '../src/config/schema.js'
import { Jeongbon } from '../src/library/jeongbon.js'
import { Workspace } from '../src/workspace/workspace.js'
import { borrowServer } from '../test/servers/borrow-server.js'
import { createSchema } from '../test/servers/postgres-schema.js'
import { queueOnly } from '../test/services/queue.js'
import { startCli } from '../test/support/cli.js'
import { startEmbeddingServer } from '../test/support/embedding-server.js'

const DOCUMENTS = 256
const SECTIONS = 4
const REPLY_MS = 1_000
const onPostgres = process.argv[2] === 'postgres'

function pageOf(page: number): string {
  const section = (n: number) => `## Part ${n}\n\nRule ${n} of page ${page} applies.\n\n`
  return Array.from({ length: SECTIONS }, (_, n) => section(n)).join('')
}

async function measure(count: number, killsOne: boolean): Promise<number> {
  const folder = mkdtempSync(join(tmpdir(), 'jeongbon-bench-'))
  const root = join(folder, 'rules')
  mkdirSync(root)
  for (let page = 0; page < DOCUMENTS; page++) writeFileSync(join(root, `${page}.md`), pageOf(page))
  const server = await startEmbeddingServer()
  server.delayMs = REPLY_MS
  const schema = onPostgres ? await createSchema() : undefined
  const settings: Settings = {
    embedding: { model: 'bigrams', url: server.url, batchSize: 8, concurrency: 1 },
    ...(schema && { catalog: schema.url, index: { type: 'postgres' } }),
  }
  writeFileSync(join(folder, 'jeongbon.yaml'), JSON.stringify(settings))
  const [surroundings, signal] = queueOnly()
  const place = { folder: join(folder, '.jeongbon'), config: loadConfig(settings, {}) }
  const jeongbon = new Jeongbon(
    await Workspace.open({ ...place, context: { env: {} }, surroundings }),
  )
  const workers = Array.from({ length: count }, () => startCli(folder, ['worker']))
  const endings = workers.map((worker) => once(worker, 'close'))
  try {
    // Each says when it is waiting for work.
    await Promise.all(workers.map((worker) => once(worker.stderr, 'data')))
    await assert.rejects(jeongbon.sync({ path: root, signal }), { name: 'AbortError' })
    const startedAt = performance.now()
    const texts = DOCUMENTS * SECTIONS
    while (server.texts.length < texts || (await jeongbon.status()).documents < DOCUMENTS) {
      if (killsOne && server.texts.length > texts / 3) workers[0].kill('SIGKILL')
      await sleep(100)
    }
    const seconds = (performance.now() - startedAt) / 1000
    const repeats = (server.texts.length / new Set(server.texts).size).toFixed(3)
    const who = `${count} worker(s)${killsOne ? ', one killed' : ''}`
    console.log(`${who}: ${seconds.toFixed(1)} s, embedded ${repeats} times the distinct texts`)
    return seconds
  } finally {
    for (const worker of workers) worker.kill('SIGTERM')
    await Promise.all(endings)
    await jeongbon.close()
    await server.close()
    await schema?.drop()
    rmSync(folder, { recursive: true })
  }
}

const giveBack = onPostgres ? await borrowServer('postgres') : undefined
try {
  const ratio = (await measure(1, false)) / (await measure(4, false))
  console.log(`Four workers are ${ratio.toFixed(2)} times as fast as one.`)
  await measure(4, true)
} finally {
  await giveBack?.()
}

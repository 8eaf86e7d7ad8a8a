// One worker against four, and four of which one is killed, with a slow embedding server.
// Usage: npm run build && npx tsx bench/workers.ts [postgres]
import assert from 'node:assert/strict'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Settings } from '../src/config/schema.js'
import { queueOnly } from '../test/admin/queue.js'
import { startCli } from '../test/support/cli.js'
import { startEmbeddingServer } from '../test/support/embedding-server.js'
import { onBackEnd, withJeongbon } from './support/back-end.js'
import { printTable, scratchFolder, timed } from './support/measure.js'

const DOCUMENTS = 256
const SECTIONS = 4
const TEXTS = DOCUMENTS * SECTIONS
const REPLY_MS = 1_000

const source = scratchFolder()
for (let page = 0; page < DOCUMENTS; page++) {
  const section = (n: number) => `## Part ${n}\n\nRule ${n} of page ${page} applies.\n\n`
  const text = Array.from({ length: SECTIONS }, (_, n) => section(n)).join('')
  writeFileSync(join(source, `${page}.md`), text)
}

async function measure(backEnd: Settings, count: number, killsOne: boolean) {
  const cwd = scratchFolder()
  const server = await startEmbeddingServer()
  server.delayMs = REPLY_MS
  const embedding = { model: 'bigrams', url: server.url, batchSize: 8, concurrency: 1 }
  const settings = { ...backEnd, embedding }
  writeFileSync(join(cwd, 'jeongbon.yaml'), JSON.stringify(settings))
  const [dependencies, signal] = queueOnly()
  const place = { folder: join(cwd, '.jeongbon'), settings, dependencies }

  const { ms } = await withJeongbon(place, async (jeongbon) => {
    const workers = Array.from({ length: count }, () => startCli(cwd, ['worker']))
    const endings = workers.map((worker) => once(worker, 'close'))
    try {
      // Each says when it is waiting for work.
      await Promise.all(workers.map((worker) => once(worker.stderr, 'data')))
      await assert.rejects(jeongbon.sync({ path: source, signal }), { name: 'AbortError' })
      return await timed(async () => {
        while (server.texts.length < TEXTS || (await jeongbon.status()).documents < DOCUMENTS) {
          if (killsOne && server.texts.length > TEXTS / 3) workers[0].kill('SIGKILL')
          await sleep(100)
        }
      })
    } finally {
      for (const worker of workers) worker.kill('SIGTERM')
      await Promise.all(endings)
    }
  }).finally(() => server.close())
  const who = killsOne ? `${count}, one killed` : count
  return { who, ms, repeats: server.texts.length / new Set(server.texts).size }
}

const run = (count: number, { killsOne = false } = {}) =>
  onBackEnd(process.argv[2] ?? 'embedded', (backEnd) => measure(backEnd, count, killsOne))

const runs = [await run(1), await run(4), await run(4, { killsOne: true })]
printTable([
  ['Workers', 'Seconds', 'Times as fast as one', 'Texts embedded, against distinct texts'],
  ...runs.map(({ who, ms, repeats }) => [
    who,
    (ms / 1000).toFixed(0),
    (runs[0].ms / ms).toFixed(1),
    repeats.toFixed(3),
  ]),
])

// The operator's tools on 50,000 passages, as shares of the first sync with an instant embedder.
// Usage: npx tsx bench/check-scale.ts [postgres] [opensearch] [elasticsearch] [qdrant] [chroma]
// Each server is started and stopped in turn.
import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Settings } from '../src/config/schema.js'
import type { Jeongbon } from '../src/library/jeongbon.js'
import { startEmbeddingServer } from '../test/support/embedding-server.js'
import { onBackEnd, withJeongbon } from './support/back-end.js'
import { printTable, scratchFolder, timed } from './support/measure.js'

const [DOCUMENTS, SECTIONS] = [2_500, 20]
const folder = scratchFolder()
const embedder = await startEmbeddingServer({ dimensions: 32 })
const embedding = { model: 'bigrams', url: embedder.url, batchSize: 256 }
const steps: { name: string; ms: number; embedded: number }[] = []

async function step<T>(name: string, work: () => Promise<T>): Promise<T> {
  const before = embedder.texts.length
  const { result, ms } = await timed(work)
  steps.push({ name, ms, embedded: embedder.texts.length - before })
  return result
}

function using(settings: Settings, work: (jeongbon: Jeongbon) => Promise<void>): Promise<void> {
  return withJeongbon({ folder: join(folder, 'data'), settings: { embedding, ...settings } }, work)
}

async function check(name: string, { maintenance }: Jeongbon, repair = false): Promise<void> {
  const { problems } = await step(name, () => maintenance.check({ repair }))
  assert.deepEqual(problems, [])
}

const section = (id: number, n: number) =>
  `## 제${n + 1}조\n\n${id}번 규정의 ${n}번째 기준은 결재 뒤에 보관한다.`
const record = (id: number) =>
  JSON.stringify({
    id: `d${id}`,
    text: Array.from({ length: SECTIONS }, (_, n) => section(id, n)).join('\n\n'),
  })
const path = join(folder, 'rules.jsonl')
writeFileSync(path, Array.from({ length: DOCUMENTS }, (_, id) => record(id)).join('\n'))

try {
  await using({}, async (jeongbon) => {
    await step('sync', () => jeongbon.sync({ path }))
    await check('embedded, check', jeongbon)
    const { isVerified } = await step('embedded, purge', () => jeongbon.documents.purge('d7'))
    assert(isVerified)
    await step('embedded, backup', () => jeongbon.maintenance.backup(join(folder, 'backup')))
  })
  for (const type of process.argv.slice(2)) {
    await onBackEnd(type, (settings) =>
      using(settings, async (jeongbon) => {
        const { maintenance } = jeongbon
        if (settings.catalog) await step(`${type}, copy`, () => maintenance.copyCatalog())
        else await check(`${type}, rebuild`, jeongbon, true)
        await check(`${type}, check`, jeongbon)
        if (settings.catalog) await step(`${type}, gc`, () => maintenance.gc())
      }),
    )
  }
} finally {
  await embedder.close()
  printTable([
    ['Step', 'Seconds', 'Share of the sync', 'Texts embedded'],
    ...steps.map(({ name, ms, embedded }) => [
      name,
      (ms / 1000).toFixed(1),
      (ms / steps[0].ms).toFixed(2),
      embedded,
    ]),
  ])
}

// Stores a small catalog of the present format, which every later release must open.
// Usage: npx tsx scripts/make-fixture-catalog.ts
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { CATALOG_FORMAT } from '../src/catalog/migrations.js'
import { openJeongbon } from '../src/index.js'
import { packageFile } from '../src/support/package-file.js'
import { startEmbeddingServer } from '../test/support/embedding-server.js'

const leave = (days: number) =>
  `# 휴가 규정\n\n## 제1조(목적)\n\n직원의 휴가를 정한다.\n\n## 제2조(연차휴가)\n\n연차휴가는 ${days}일로 한다.\n`

const data = mkdtempSync(join(tmpdir(), 'jeongbon-fixture-'))
const embedder = await startEmbeddingServer()
let now = Date.parse('2026-01-05T00:00:00Z')
const jeongbon = await openJeongbon({
  data,
  now: () => now,
  config: { embedding: { model: 'bigrams', url: embedder.url }, reranker: 'none', timeZone: 'UTC' },
})
try {
  const { documents, qa, keys, maintenance } = jeongbon
  await documents.put({ id: '휴가.md', content: leave(15) })
  await documents.put({ id: 'pay.md', content: 'Salaries are paid on the 25th.', readers: ['hr'] })
  await documents.put({ id: 'parking.md', content: 'Parking is free.' })
  now = Date.parse('2026-02-05T00:00:00Z')
  await documents.put({ id: '휴가.md', content: leave(20) })
  await documents.delete('parking.md')
  await documents.hold('pay.md', 'audit')
  const answer = '연차휴가는 20일로 한다.'
  const question = '연차휴가는 며칠인가요?'
  await qa.add({ question, answer, evidence: [{ document: '휴가.md', quote: answer }] })
  await jeongbon.ask(question, { reader: { tenant: 'default', principals: [] } })
  await keys.create({ name: 'intranet' })

  const { file } = await maintenance.backup(join(data, 'backup'))
  const stored = packageFile(`test/admin/catalogs/format-${CATALOG_FORMAT}.sqlite.gz`)
  writeFileSync(stored, gzipSync(readFileSync(file), { level: 9 }))
  console.log(`Wrote ${stored}.`)
} finally {
  await jeongbon.close()
  await embedder.close()
  rmSync(data, { recursive: true })
}

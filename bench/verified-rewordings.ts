// Verifies some answers as a new user would, then asks rewordings and near misses of each, on
// default settings. The questions are model-written.
// Usage: npx tsx bench/verified-rewordings.ts [--show]
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { openJeongbon } from '../src/index.js'
import { groupBy } from '../src/support/collections.js'
import { packageFile } from '../src/support/package-file.js'

type Row = Record<
  'folder' | 'document' | 'quote' | 'q' | 'a' | 'rewordings' | 'near_misses',
  string
>

const table = readFileSync(packageFile('data/verified-rewordings.tsv'))
const rows: Row[] = parse(table, { delimiter: '\t', columns: true, quote: false })
const reader = { tenant: 'default', operator: true } as const
const show = (...words: string[]) => process.argv.includes('--show') && console.log(...words)
/** The check was developed on the first half only. */
const halves = ['odd rows', 'even rows'].map((name) => {
  return { name, rewordings: 0, verified: 0, clause: 0, nearMisses: 0, falselyVerified: 0 }
})

for (const [folder, own] of groupBy(rows, (row) => row.folder)) {
  const data = mkdtempSync(join(tmpdir(), 'jeongbon-rewordings-'))
  const jeongbon = await openJeongbon({ data, create: true })
  await jeongbon.sync({ path: packageFile(folder) })
  const ids = new Map<Row, string>()
  for (const row of own) {
    const { q: question, a: answer, document, quote } = row
    ids.set(row, (await jeongbon.qa.add({ question, answer, evidence: [{ document, quote }] })).id)
  }
  for (const row of own) {
    const counts = halves[rows.indexOf(row) % 2] as (typeof halves)[number]
    const [cited] = (await jeongbon.ask(row.q, { reader })).citations
    for (const asked of row.rewordings.split('|')) {
      const { kind, verifiedId, citations, answer } = await jeongbon.ask(asked, { reader })
      counts.rewordings++
      if (kind === 'verified' && verifiedId === ids.get(row)) counts.verified++
      else if (citations.some(({ chunkId }) => chunkId === cited?.chunkId)) counts.clause++
      else show('missed:', asked, '→', answer.slice(0, 80))
    }
    for (const asked of row.near_misses.split('|')) {
      const { kind, verifiedId } = await jeongbon.ask(asked, { reader })
      counts.nearMisses++
      if (kind !== 'verified' || verifiedId !== ids.get(row)) continue
      counts.falselyVerified++
      show('false:', asked, '→', row.q)
    }
  }
  await jeongbon.close()
  rmSync(data, { recursive: true })
}
console.table(halves)

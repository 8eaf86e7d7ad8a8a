// How long the console's screens take to show, with 1,000 documents and with 100,000.
// Usage: npm run build && npx tsx bench/console.ts [FOLDER]. It needs Chromium.
// A FOLDER keeps the catalogs, so that a second run need not fill them.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from 'playwright-core'
import { percentile } from '../src/evaluation/metrics.js'
import { openJeongbon } from '../src/index.js'
import { startServer } from '../src/server/server.js'
import { launchChromium } from '../test/support/chromium.js'
import { printTable, scratchFolder } from './support/measure.js'

const RUNS = 7
const config = { embedding: 'none', reranker: 'none' } as const
/** Each one's link, and what is on the page once it is complete. */
const SCREENS = {
  'Documents, first page': ['documents', 'tbody tr'],
  'Failed documents': ['documents?tab=failed', '.empty'],
  'Pending documents': ['documents?tab=pending', '.empty'],
  'Deleted documents': ['documents?tab=deleted', '.empty'],
  'One document': ['documents?id=note-7', '.chunks'],
  'Find a word of every title': ['documents?text=note', 'tbody tr'],
  'Find a word of one title': ['documents?text=last', 'tbody tr'],
  'Find a word of the last ninth of the titles': ['documents?text=note+9', 'tbody tr'],
  'Health, with its generations': ['health', 'main:has(.figures) section tbody tr'],
}

async function fill(folder: string, documents: number): Promise<{ data: string; key: string }> {
  const [path, data] = [join(folder, 'notes.jsonl'), join(folder, 'data')]
  const jeongbon = await openJeongbon({ data, config })
  if ((await jeongbon.status()).documents < documents) {
    const title = (n: number) => (n === documents - 1 ? 'Last' : `Note ${n}`)
    const lines = Array.from({ length: documents }, (_, n) =>
      JSON.stringify({ id: `note-${n}`, title: title(n), text: `Rule ${n}.` }),
    )
    writeFileSync(path, lines.join('\n'))
    await jeongbon.sync({ path })
  }
  const { key } = await jeongbon.keys.create({ admin: true })
  await jeongbon.close()
  return { data, key }
}

const root = process.argv[2] ?? scratchFolder()
const browser = await launchChromium()

async function signIn(documents: number) {
  const { data, key } = await fill(join(root, String(documents)), documents)
  const server = await startServer({ host: '127.0.0.1', port: 0, data, config, log: () => {} })
  const page = await browser.newPage()
  page.setDefaultTimeout(300_000)
  await page.goto(server.url)
  await page.fill('[type=password]', key)
  await page.keyboard.press('Enter')
  return { server, page }
}

/** Timed in the page, which leaves out the driver's own delays. */
async function showMs(page: Page, screen: string, shown: string): Promise<number> {
  await page.waitForSelector('.home')
  const ms = await page.evaluate<number>(`(async () => {
    const started = performance.now()
    location.hash = '#/${screen}'
    while (!document.querySelector('${shown}')) await new Promise(requestAnimationFrame)
    return performance.now() - started
  })()`)
  // The server finishes whatever else the screen asked for.
  await page.evaluate(`location.hash = '#/'; fetch('readyz')`)
  return ms
}

const sites = [await signIn(1_000), await signIn(100_000)]
const rows = [['Screen', '1,000 documents, ms', '100,000, ms', 'Ratio']]
for (const [name, [screen, shown]] of Object.entries(SCREENS)) {
  const times: number[][] = [[], []]
  for (let run = 0; run < RUNS; run++) {
    for (const [at, { page }] of sites.entries()) times[at].push(await showMs(page, screen, shown))
  }
  const [few, many] = times.map((ms) => percentile(ms, 0.5))
  rows.push([name, few.toFixed(0), many.toFixed(0), (many / few).toFixed(1)])
}
printTable(rows)
await browser.close()
for (const { server } of sites) await server.close()

// How long the console's screens take to show, with 1,000 documents and with 100,000.
// Usage: npm run build && npx tsx bench/console.ts. It needs Chromium.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { openJeongbon } from '../src/index.js'
import { startServer } from '../src/server/server.js'
import { launchChromium } from '../test/support/chromium.js'

const RUNS = 5
const config = { embedding: 'none', reranker: 'none' } as const
const SCREENS = {
  'first page': ['documents', 'tbody tr'],
  'failed documents': ['documents?tab=failed', '.empty'],
  'pending documents': ['documents?tab=pending', '.empty'],
  'find the last title': ['documents?text=last', 'tbody tr'],
  'one document': ['documents?id=note-7', '.chunks'],
  health: ['health', '.figures'],
}

async function measure(documents: number): Promise<number[]> {
  const folder = mkdtempSync(join(tmpdir(), 'jeongbon-bench-'))
  const [path, data] = [join(folder, 'notes.jsonl'), join(folder, 'data')]
  const lines = Array.from({ length: documents }, (_, n) =>
    JSON.stringify({
      id: `note-${n}`,
      title: n === documents - 1 ? 'Last' : `Note ${n}`,
      text: `Rule ${n}.`,
    }),
  )
  writeFileSync(path, lines.join('\n'))
  const jeongbon = await openJeongbon({ data, config })
  await jeongbon.sync({ path })
  const { key } = await jeongbon.keys.create({ admin: true })
  await jeongbon.close()

  const server = await startServer({ host: '127.0.0.1', port: 0, data, config, log: () => {} })
  const browser = await launchChromium()
  const page = await browser.newPage()
  page.setDefaultTimeout(300_000)
  await page.goto(server.url)
  await page.fill('[type=password]', key)
  await page.keyboard.press('Enter')
  const medians: number[] = []
  for (const [screen, shown] of Object.values(SCREENS)) {
    const times: number[] = []
    for (let run = 0; run < RUNS; run++) {
      await page.goto(`${server.url}/#/`)
      await page.waitForSelector('.home')
      await page.evaluate(`fetch('readyz')`)
      times.push(
        await page.evaluate<number>(`(async () => {
          const started = performance.now()
          location.hash = '#/${screen}'
          while (!document.querySelector('${shown}')) await new Promise(requestAnimationFrame)
          return performance.now() - started
        })()`),
      )
    }
    medians.push(times.sort((one, other) => one - other)[Math.floor(RUNS / 2)])
  }
  await browser.close()
  await server.close()
  rmSync(folder, { recursive: true })
  return medians
}

const [few, many] = [await measure(1_000), await measure(100_000)]
for (const [at, name] of Object.keys(SCREENS).entries()) {
  const ratio = (many[at] / few[at]).toFixed(1)
  console.log(`${name}: ${few[at].toFixed(0)} ms, ${many[at].toFixed(0)} ms, ${ratio} times`)
}

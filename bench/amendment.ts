// Syncing a year's amendments of 40 statutes, and no change, beside CocoIndex and LangChain.js.
// All are warm, and share one embeddings server. It gives synthetic vectors for the first sync, which
// is not timed, and the default model's for the amendments.
// Usage: npx tsx bench/amendment.ts CORPORA_FOLDER
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { percentile } from '../src/evaluation/metrics.js'
import { openJeongbon } from '../src/index.js'
import { openEmbedder } from '../src/models/embedder.js'
import { DEFAULT_EMBEDDING } from '../src/models/settings.js'
import { openCocoIndex, openLangChain, type Syncer } from './peers/syncers.js'
import { medianMs, printTable, scratchFolder, timed } from './support/measure.js'
import { startVectorServer } from './support/synthetic.js'

const ROUNDS = 3

const [corpora] = process.argv.slice(2)
if (!corpora) throw new Error('Give the folder that holds the corpora.')
const snapshots = join(corpora, 'kr-laws/snapshots')
const [before, after] = readdirSync(snapshots).map((date) => join(snapshots, date))
const server = await startVectorServer()
const { url, embed: synthetic } = server
const model = await openEmbedder(DEFAULT_EMBEDDING, { env: process.env })
await model.embed(['하나', '둘', '셋', '넷'], 'passage')

async function openOurs(path: string): Promise<Syncer> {
  const embedding = { model: 'shared', url, tokensMax: 2048 }
  const jeongbon = await openJeongbon({ data: scratchFolder(), config: { embedding } })
  return { sync: () => jeongbon.sync({ path }), close: () => jeongbon.close() }
}

const SYNCERS: Record<string, (source: string) => Syncer | Promise<Syncer>> = {
  Jeongbon: openOurs,
  'CocoIndex, chunks of 600': (source) => openCocoIndex(source, url, 600),
  'CocoIndex, chunks of 350': (source) => openCocoIndex(source, url, 350),
  'LangChain.js, chunks of 600': (source) => openLangChain(source, url, 600),
  'LangChain.js, chunks of 350': (source) => openLangChain(source, url, 350),
}

async function measure(open: (typeof SYNCERS)[string]): Promise<number[]> {
  const source = scratchFolder()
  cpSync(before, source, { recursive: true })
  server.embed = synthetic
  const syncer = await open(source)
  await syncer.sync()

  for (const file of readdirSync(after)) {
    const bytes = readFileSync(join(after, file))
    if (!bytes.equals(readFileSync(join(source, file)))) writeFileSync(join(source, file), bytes)
  }
  server.embed = (texts) => model.embed(texts, 'passage')
  server.characters = 0
  const { ms } = await timed(syncer.sync)
  const unchangedMs = await medianMs(7, syncer.sync)
  await syncer.close()
  return [server.characters, ms / 1000, unchangedMs]
}

// They take turns, so that neither a cold model nor a slow minute falls on one of them alone.
const rounds: number[][][] = Object.keys(SYNCERS).map(() => [])
for (let round = 0; round < ROUNDS; round++) {
  for (const [at, open] of Object.values(SYNCERS).entries()) rounds[at].push(await measure(open))
}
await model.close()
const rows = Object.keys(SYNCERS).map((name, at) => {
  const column = (place: number) => rounds[at].map((row) => row[place])
  const median = (place: number) => percentile(column(place), 0.5)
  const range = [Math.min, Math.max].map((end) => end(...column(1)).toFixed(1)).join(' to ')
  return [name, median(0), `${median(1).toFixed(1)} (${range})`, median(2).toFixed(0)]
})
printTable([['', 'Characters embedded', 'Amendments, s', 'No change, ms'], ...rows])

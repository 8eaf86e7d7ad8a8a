// Syncing a year's amendments of 40 statutes, and no change, beside CocoIndex and LangChain.js.
// All are warm, and share one embeddings server. It gives synthetic vectors for the first sync, which
// is not timed, and the default model's for the amendments.
// Usage: npx tsx bench/amendment.ts CORPORA_FOLDER
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { openJeongbon } from '../src/index.js'
import { openEmbedder } from '../src/models/embedder.js'
import { DEFAULT_EMBEDDING } from '../src/models/settings.js'
import { openCocoIndex, openLangChain, type Syncer } from './peers/syncers.js'
import { medianMs, printTable, scratchFolder, timed } from './support/measure.js'
import { startVectorServer } from './support/synthetic.js'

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

const rows = []
for (const [name, open] of Object.entries(SYNCERS)) {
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
  rows.push([name, server.characters, (ms / 1000).toFixed(1), unchangedMs.toFixed(0)])
  await syncer.close()
}
await model.close()
printTable([['', 'Characters embedded', 'Amendments, s', 'No change, ms'], ...rows])

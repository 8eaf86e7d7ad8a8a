// npx tsx bench/as-of.ts HISTORY [--hybrid]
// HISTORY has a folder for each law, whose Markdown files are its versions in order of publication,
// each with a 시행일자. Replays them, then compares searches as of a date with a fresh index of that
// day's text. Without --hybrid it searches by keyword and loads no model.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { loadConfig } from '../src/config/load.js'
import { Jeongbon } from '../src/library/jeongbon.js'
import { openEmbedder } from '../src/models/embedder.js'
import type { Embedder } from '../src/models/types.js'
import type { Hit } from '../src/search/types.js'
import { groupBy } from '../src/support/collections.js'
import { Workspace } from '../src/workspace/workspace.js'

const [source = '', flag] = process.argv.slice(2)
const isHybrid = flag === '--hybrid'
const scratch = mkdtempSync(join(tmpdir(), 'jeongbon-as-of-'))
const reader = { tenant: 'default', operator: true } as const
const TODAY = '2026-06-05'
const ROUNDS = 10
const TIMED_QUERIES = 60

const versions = readdirSync(source).flatMap((law) =>
  readdirSync(join(source, law))
    .sort()
    .map((file) => {
      const text = readFileSync(join(source, law, file), 'utf8')
      return { law, text, day: /^시행일자: '?([\d-]+)/m.exec(text)?.[1] ?? '' }
    }),
)
type Version = (typeof versions)[number]
const byLaw = groupBy(versions, ({ law }) => law)

/** The rule, stated apart from the product: the last published of those whose date has come. */
const inForceOn = (day: string): Version[] =>
  [...byLaw.values()].flatMap((all) => all.findLast((one) => one.day <= day) ?? [])

function articlesOf(version: Version | undefined): Map<string, string> {
  const parts = (version?.text.split(/^## 부칙/m)[0] ?? '').split(/^#+ /m)
  return new Map(
    parts.flatMap((part) => (/^제\d+조/.test(part) ? [[part.split(/\s/)[0] ?? '', part]] : [])),
  )
}

/** Each text is embedded once for all the catalogs, and counted for each that asks. */
const vectors = new Map<string, Float32Array>()
let model: Promise<Embedder> | undefined
let passagesAsked = 0
const openShared: typeof openEmbedder = async (...given) => {
  model ??= openEmbedder(...given)
  const real = await model
  return {
    identity: real.identity,
    fits: (text) => real.fits(text),
    close: async () => {},
    async embed(texts, role) {
      if (role === 'passage') passagesAsked += texts.length
      const fresh = texts.filter((text) => !vectors.has(role + text))
      const made = fresh.length > 0 ? await real.embed(fresh, role) : []
      for (const [at, vector] of made.entries()) vectors.set(role + fresh[at], vector)
      return texts.map((text) => vectors.get(role + text) as Float32Array)
    },
  }
}

async function build(name: string, steps: readonly (readonly Version[])[]): Promise<Jeongbon> {
  const path = join(scratch, name, 'laws')
  mkdirSync(path, { recursive: true })
  const connectors = { laws: { path, effective: '시행일자' } }
  const settings = {
    reranker: 'none',
    search: { queryModel: false },
    connectors,
    ...(!isHybrid && { embedding: 'none' }),
  } as const
  const workspace = await Workspace.open({
    folder: join(scratch, name, 'data'),
    config: loadConfig(settings, process.env),
    context: { env: process.env },
    dependencies: { now: () => Date.parse(`${TODAY}T12:00`), openEmbedder: openShared },
  })
  const jeongbon = new Jeongbon(workspace)
  for (const step of steps) {
    for (const { law, text } of step) writeFileSync(join(path, `${law}.md`), text)
    const { failures } = await jeongbon.sync()
    if (failures[0]) throw new Error(failures[0].message)
  }
  return jeongbon
}

/** Each article that changes, asked about by its caption on the day of the change and the day before. */
const pairs = versions.flatMap((version) => {
  const eve = new Date(Date.parse(version.day) - 86_400_000).toISOString().slice(0, 10)
  const [before, after] = [eve, version.day].map((day) =>
    inForceOn(day).find(({ law }) => law === version.law),
  )
  if (!before || after !== version) return []
  const old = articlesOf(before)
  return [...articlesOf(after)].flatMap(([clause, text]) => {
    const query = /^\S+ \((.+)\)/.exec(text)?.[1]
    if (!query || !old.has(clause) || old.get(clause) === text) return []
    return [eve, version.day].map((day) => ({ law: version.law, clause, query, day }))
  })
})

const history = await build(
  'history',
  versions.map((version) => [version]),
)
const embedded = passagesAsked
const started = performance.now()
await history.search('휴가', { reader, asOf: TODAY })
const fillMs = performance.now() - started
let again = passagesAsked - embedded

const tally = { hits: 0, wrong: 0, asOf1: 0, fresh1: 0, asOf10: 0, fresh10: 0 }
for (const [day, asked] of groupBy(pairs, (pair) => pair.day)) {
  const fresh = await build(day, [inForceOn(day)])
  const inForce = new Set<string>()
  for await (const { chunkId } of fresh.chunks({ reader })) inForce.add(chunkId)
  for (const { law, clause, query } of asked) {
    const before = passagesAsked
    const { hits } = await history.search(query, { reader, asOf: day })
    again += passagesAsked - before
    tally.hits += hits.length
    // A chunk's id is a hash over its revision and its text, so it is the same in both catalogs.
    tally.wrong += hits.filter(({ chunkId }) => !inForce.has(chunkId)).length
    const isIt = (hit: Hit) => hit.document === `${law}.md` && hit.clause === clause
    for (const [side, found] of [
      ['asOf', hits],
      ['fresh', (await fresh.search(query, { reader })).hits],
    ] as const) {
      tally[`${side}1`] += Number(found.slice(0, 1).some(isIt))
      tally[`${side}10`] += Number(found.some(isIt))
    }
  }
  await fresh.close()
  rmSync(join(scratch, day), { recursive: true })
}

/** Each query runs on both in turn, and keeps its best time, so that noise falls on both alike. */
async function slowdownOver(other: Jeongbon): Promise<string> {
  let [withHistory, without] = [0, 0]
  for (const query of [...new Set(pairs.map((pair) => pair.query))].slice(-TIMED_QUERIES)) {
    const best: [number, number] = [Infinity, Infinity]
    for (let round = 0; round < 2 * ROUNDS; round++) {
      const side = (round + (round >> 1)) % 2 ? 1 : 0
      const start = performance.now()
      await (side ? other : history).search(query, { reader })
      best[side] = Math.min(best[side], performance.now() - start)
    }
    withHistory += best[0]
    without += best[1]
  }
  await other.close()
  return (withHistory / without).toFixed(3)
}

const announced = versions.filter(({ day }) => day > TODAY).map((version) => [version])
const overNoPast = await slowdownOver(await build('coming', [inForceOn(TODAY), ...announced]))
const overToday = await slowdownOver(await build('today', [inForceOn(TODAY)]))

const share = (count: number): string => (count / pairs.length).toFixed(3)
console.log(`${versions.length} versions, ${pairs.length} (changed article, date) pairs`)
console.log(`hits that were not in force: ${tally.wrong} of ${tally.hits}`)
console.log(`article first: as of ${share(tally.asOf1)}, fresh index ${share(tally.fresh1)}`)
console.log(`article in ten: as of ${share(tally.asOf10)}, fresh index ${share(tally.fresh10)}`)
console.log(`texts embedded: ${embedded} by the replay, ${again} by searches as of a date`)
console.log(`first search as of a date: ${(fillMs / 1000).toFixed(1)} s`)
console.log(`today's search ÷ the same without past revisions: ${overNoPast}`)
console.log(`today's search ÷ the same without past or announced ones: ${overToday}`)
await Promise.all([history.close(), (await model)?.close()])
rmSync(scratch, { recursive: true })

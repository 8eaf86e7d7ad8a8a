// The gate with the default embedder: calibration, held-out pairs, free paraphrases, guard time.
// Usage: npx tsx bench/gate.ts [CORPORA_FOLDER]
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { openEmbedder } from '../src/models/embedder.js'
import { DEFAULT_EMBEDDING } from '../src/models/settings.js'
import { packageFile } from '../src/support/package-file.js'
import { dot } from '../src/support/vectors.js'
import { calibrate } from '../src/verified/gate/calibrate.js'
import { decide } from '../src/verified/gate/decide.js'
import { objection } from '../src/verified/gate/guard.js'
import { readPairs } from '../src/verified/gate/pairs.js'
import { renderCalibration } from '../src/verified/gate/render.js'
import { shippedThresholds } from '../src/verified/gate/thresholds.js'

const CANDIDATES = 5
const pairsIn = (name: string) => readPairs(readFileSync(packageFile(`data/${name}`)))
const heldOut = pairsIn('held-out-pairs.tsv')

// First, while the guard has seen none of these words.
const startedUs = process.cpuUsage().user
for (const { q1, q2 } of heldOut) objection(q2, q1)
const coldUs = process.cpuUsage().user
for (let round = 0; round < 10; round++) for (const { q1, q2 } of heldOut) objection(q2, q1)
const guardUs = [coldUs - startedUs, (process.cpuUsage().user - coldUs) / 10].map((us) =>
  Math.round(us / heldOut.length),
)
console.log(`Guard, CPU time a pair: ${guardUs[0]} µs in a new process, ${guardUs[1]} µs warm\n`)

const embedder = await openEmbedder(DEFAULT_EMBEDDING, { env: process.env })
const thresholds = shippedThresholds(embedder.identity)
const vectors = new Map<string, Float32Array>()

async function vectorOf(question: string): Promise<Float32Array> {
  const vector = vectors.get(question) ?? (await embedder.embed([question], 'query'))[0]
  vectors.set(question, vector as Float32Array)
  return vector as Float32Array
}

/** Asks each question of a store. `meant` is the stored question that answers it, if any does. */
async function report(name: string, stored: string[], asked: { text: string; meant?: string }[]) {
  const counts = { right: 0, wrong: 0, rightByCosine: 0, wrongByCosine: 0 }
  for (const { text, meant } of asked) {
    const vector = await vectorOf(text)
    const candidates = []
    for (const question of stored) {
      candidates.push({ question, similarity: dot(vector, await vectorOf(question)) })
    }
    candidates.sort((left, right) => right.similarity - left.similarity)
    const [nearest] = candidates
    if (nearest && thresholds && nearest.similarity >= thresholds.top) {
      counts[nearest.question === meant ? 'rightByCosine' : 'wrongByCosine']++
    }
    const { path, match } = decide(text, candidates.slice(0, CANDIDATES), thresholds)
    if (path !== 'gate_instant') continue
    counts[match?.question === meant ? 'right' : 'wrong']++
    if (match?.question !== meant) console.log(`  false: ${text} | ${match?.question}`)
  }
  const answerable = asked.filter(({ meant }) => meant).length
  console.log(
    `${name}: ${counts.right} of ${answerable} rewordings instant ` +
      `(${((100 * counts.right) / answerable).toFixed(1)}%), ${counts.wrong} false in ` +
      `${asked.length} questions; without the guard ${counts.rightByCosine} and ${counts.wrongByCosine}`,
  )
}

console.log(renderCalibration(await calibrate(pairsIn('workplace-pairs.tsv'), embedder)))
console.log('\nShipped:', thresholds)
await report(
  'Held-out pairs',
  [...new Set(heldOut.map(({ q1 }) => q1))],
  heldOut.map(({ q1, q2, same }) => ({ text: q2, ...(same && { meant: q1 }) })),
)

const [corpora] = process.argv.slice(2)
if (corpora) {
  const lines = readFileSync(join(corpora, 'parakqc-dev/groups.jsonl'), 'utf8').trim().split('\n')
  const groups: string[][] = lines.map((line) => JSON.parse(line))
  // The comparison of open questions was developed without these.
  const setAside = groups.filter((_, at) => at % 4 >= 2)
  for (const [name, part, parity] of [
    ['parakqc-dev', groups, 0],
    ['parakqc-dev, the other groups stored', groups, 1],
    ['parakqc-dev, the half set aside', setAside, 0],
    ['parakqc-dev, the half set aside, the other groups stored', setAside, 1],
  ] as const) {
    const stored = part.flatMap(([first = ''], at) => (at % 2 === parity ? [first] : []))
    const asked = part.flatMap(([first = '', ...rest], at) =>
      at % 2 === parity
        ? rest.map((text) => ({ text, meant: first }))
        : [first, ...rest].map((text) => ({ text })),
    )
    await report(name, stored, asked)
  }
}
await embedder.close()

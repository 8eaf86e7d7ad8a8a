// How the embedded index grows with its passages: writing, a cold search, warm searches, memory.
//
//   npx tsx bench/index-scale.ts [PASSAGES]…        (10000 100000 by default)
//
// Passages are synthetic. Writing and searching each run in a new process, so memory is their own.
import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { percentile } from '../src/evaluation/metrics.js'
import { sha256 } from '../src/identity/hash.js'
import { openEmbeddedIndex } from '../src/indexes/embedded/index.js'
import type { Passage, SearchIndex } from '../src/indexes/types.js'
import { toUnitLength } from '../src/support/vectors.js'

const ADDRESS = { name: 'scale', alias: 'scale', dimensions: 384 }
const PASSAGE_TERMS = 160
const QUERY_TERMS = 20
const VOCABULARY = 200_000
const BATCH_DOCUMENTS = 200
const WARM_SEARCHES = 100
const COLD_RUNS = 5

let state = 1
function random(): number {
  state = (state * 48_271) % 2_147_483_647
  return state / 2_147_483_647
}

const vector = () => toUnitLength(new Float32Array(ADDRESS.dimensions).map(() => random() - 0.5))
/** Word frequencies follow Zipf's law. */
const terms = (count: number) =>
  Array.from({ length: count }, () => `w${Math.floor(VOCABULARY ** random())}`)

/** One passage a document, which is the costliest shape. Tags make 100%, 10% and 1% readable. */
function passage(number: number): Passage {
  return {
    id: sha256(`passage ${number}`),
    sourceKey: sha256(`document ${number}`),
    stamp: sha256(`stamp ${number}`),
    terms: terms(PASSAGE_TERMS),
    vector: vector(),
    facets: { tags: ['all', `tenth${number % 10}`, `hundredth${number % 100}`], intervals: {} },
  }
}

async function millisecondsOf(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now()
  await work()
  return performance.now() - started
}

function searchBothLegs(index: SearchIndex, tag: string): Promise<number> {
  const shared = { filter: [{ tags: [tag], intervals: [] }], limit: 50 }
  const byTerms = { ...shared, terms: terms(QUERY_TERMS).map((term) => ({ term, weight: 1 })) }
  const byVector = { ...shared, vector: vector() }
  return millisecondsOf(() => Promise.all([index.search(byTerms), index.search(byVector)]))
}

const peakMib = () => process.resourceUsage().maxRSS / 1024

const PHASES = {
  async write(index: SearchIndex, size: number) {
    let elapsedMs = 0
    for (let first = 0; first < size; first += BATCH_DOCUMENTS) {
      const length = Math.min(BATCH_DOCUMENTS, size - first)
      const batch = Array.from({ length }, (_, at) => passage(first + at))
      elapsedMs += await millisecondsOf(() => index.upsert(batch))
    }
    return { 'write s': elapsedMs / 1000, 'write MiB': peakMib() }
  },
  async cold(index: SearchIndex) {
    return { 'cold ms': await searchBothLegs(index, 'all') }
  },
  async warm(index: SearchIndex) {
    const row: Record<string, number> = {}
    for (const [share, tag] of Object.entries({
      all: 'all',
      '10%': 'tenth0',
      '1%': 'hundredth0',
    })) {
      const times: number[] = []
      while (times.length < WARM_SEARCHES) times.push(await searchBothLegs(index, tag))
      row[`p50 ms, ${share}`] = percentile(times, 0.5)
    }
    return { ...row, 'search MiB': peakMib() }
  },
}
type Phase = keyof typeof PHASES

function inNewProcess(phase: Phase, folder: string, size: number): Record<string, number> {
  const script = fileURLToPath(import.meta.url)
  const args = [...process.execArgv, script, '--phase', phase, folder, String(size)]
  return JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' }))
}

function measure(size: number): Record<string, number> {
  const folder = mkdtempSync(join(tmpdir(), 'jeongbon-bench-'))
  try {
    const written = inNewProcess('write', folder, size)
    const cold = Array.from({ length: COLD_RUNS }, () => inNewProcess('cold', folder, size))
    const row = {
      passages: size,
      ...written,
      'file MiB': statSync(join(folder, `${ADDRESS.name}.sqlite`)).size / 2 ** 20,
      'cold ms': percentile(cold.flatMap(Object.values), 0.5),
      ...inNewProcess('warm', folder, size),
    }
    return Object.fromEntries(Object.entries(row).map(([name, n]) => [name, Number(n.toFixed(1))]))
  } finally {
    rmSync(folder, { recursive: true })
  }
}

const args = process.argv.slice(2)
if (args[0] === '--phase') {
  const [, phase, folder = '', size] = args
  const index = await openEmbeddedIndex(folder, ADDRESS)
  console.log(JSON.stringify(await PHASES[phase as Phase](index, Number(size))))
  await index.close()
} else if (args.every((size) => /^[1-9]\d*$/.test(size))) {
  console.table((args.length > 0 ? args.map(Number) : [10_000, 100_000]).map(measure))
} else {
  console.error('Usage: tsx bench/index-scale.ts [PASSAGES]…')
  process.exitCode = 2
}

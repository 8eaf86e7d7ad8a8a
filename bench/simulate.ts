// Runs seeded schedules of edits, races and faults against the plain model of test/simulation.
// Usage: npx tsx bench/simulate.ts [SCHEDULES [FIRST_SEED]]; a failure prints its steps.
import { batches } from '../src/support/collections.js'
import { seedsFrom, simulate } from '../test/simulation/simulate.js'

const [count = 10_000, first = 1] = process.argv.slice(2).map(Number)
const totals: Record<string, number> = {}
try {
  for (const seeds of batches(seedsFrom(first, count), 250)) {
    for (const [kind, times] of Object.entries(await simulate(seeds))) {
      totals[kind] = (totals[kind] ?? 0) + times
    }
    const cpuSeconds = Math.round(process.cpuUsage().user / 1e6)
    console.error(`Seeds ${first} to ${seeds.at(-1)} passed, in ${cpuSeconds} s of CPU.`)
  }
  console.table(totals)
} catch (error) {
  const { trace, message, cause } = error as Error & { trace?: string }
  console.error(`${trace}\n${message}`, cause)
  process.exitCode = 1
}

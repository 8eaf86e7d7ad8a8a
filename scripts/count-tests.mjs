// Sums Vitest's JSON reports. A skipped test fails the run, so that no back end goes untested unseen.
import { readFileSync } from 'node:fs'

const reports = process.argv.slice(2).map((file) => JSON.parse(readFileSync(file, 'utf8')))
const total = (key) => reports.reduce((sum, report) => sum + report[key], 0)
const [passed, failed] = [total('numPassedTests'), total('numFailedTests')]
const skipped = total('numTotalTests') - passed - failed

console.log(`${passed} passed, ${failed} failed, ${skipped} skipped`)
if (failed + skipped > 0) process.exitCode = 1

import { Worker } from 'node:worker_threads'
import { OUT_OF_MEMORY, type Setup } from './messages.js'

// Source text, because a thread cannot load TypeScript when the package runs from `src`.
const WATCHDOG = `
const { readdirSync, readFileSync, rmSync, writeSync } = require('node:fs')
const { parentPort, workerData } = require('node:worker_threads')
const { limits, parentPid, scratchFolder } = workerData
let converting = false

function attempt(action) {
  try { return action() } catch { return undefined }
}

function converterBytes() {
  let bytes = 0
  for (const pid of attempt(() => readdirSync('/proc')) ?? []) {
    if (!(Number(pid) > 0) || Number(pid) === process.pid) continue
    const stat = attempt(() => readFileSync('/proc/' + pid + '/stat', 'latin1')) ?? ''
    const group = stat.slice(stat.lastIndexOf(')') + 2).split(' ')[2]
    if (Number(group) !== process.pid) continue
    const status = attempt(() => readFileSync('/proc/' + pid + '/status', 'latin1')) ?? ''
    bytes += 1024 * Number(/VmRSS:\\s*(\\d+)/.exec(status)?.[1] ?? 0)
  }
  return bytes
}

function die() {
  attempt(() => rmSync(scratchFolder, { recursive: true, force: true }))
  process.kill(process.platform === 'win32' ? process.pid : -process.pid, 'SIGKILL')
}

parentPort.on('message', (value) => { converting = value })
setInterval(() => {
  if (process.ppid !== parentPid || !attempt(() => process.kill(parentPid, 0))) die()
  if (process.memoryUsage.rss() + (converting ? converterBytes() : 0) > limits.memoryBytesMax) {
    attempt(() => writeSync(2, '${OUT_OF_MEMORY}'))
    die()
  }
}, 100)
`

/**
 * Kills this process and its converter when they pass the memory limit or the parent dies.
 * It is a thread so that it acts while a parser holds the main one, and it measures resident
 * memory because V8's own limit sees neither buffers nor WebAssembly.
 */
export function startWatchdog(setup: Setup): { setConverting(converting: boolean): void } {
  const thread = new Worker(WATCHDOG, { eval: true, execArgv: [], workerData: setup })
  return { setConverting: (converting) => thread.postMessage(converting) }
}

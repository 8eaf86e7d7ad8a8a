import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { JeongbonError } from '../../support/errors.js'

const SCANNER = `
const { createReadStream, readFileSync } = require('node:fs')
const { files, marks } = JSON.parse(readFileSync(0, 'utf8'))
async function holdsMark(file) {
  let tail = Buffer.alloc(0)
  for await (const piece of createReadStream(file, { highWaterMark: 1 << 22 })) {
    const bytes = Buffer.concat([tail, piece])
    if (marks.some((mark) => bytes.includes(mark))) return true
    tail = bytes.subarray(-64)
  }
}
const unlessGone = (error) => { if (error.code !== 'ENOENT') throw error }
Promise.all(files.map((file) => holdsMark(file).catch(unlessGone))).then((held) =>
  console.log(JSON.stringify(files.filter((_, at) => held[at]))))
`

/**
 * The database files and logs of the data folder that hold any of these ids. Another process reads
 * them, since closing a file would drop the locks that SQLite holds on it in this one.
 */
export async function filesHolding(
  folder: string,
  marks: readonly string[],
  signal: AbortSignal | undefined,
): Promise<string[]> {
  const files = (
    existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : []
  )
    .filter((name) => /\.sqlite(?:-wal|-journal)?$/.test(name))
    .map((name) => join(folder, name))
  if (files.length === 0 || marks.length === 0) return []
  const child = spawn(process.execPath, ['--input-type=commonjs', '-e', SCANNER], { signal })
  child.stdin.on('error', () => {}).end(JSON.stringify({ files, marks }))
  const [found, complaint, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ])
  if (status === 0) return JSON.parse(found)
  throw new JeongbonError('PURGE_UNVERIFIED', `Cannot read the files of ${folder}.`, {
    hint: 'Check their permissions.',
    cause: complaint,
  })
}

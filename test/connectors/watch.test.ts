import { appendFileSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished, test } from 'vitest'
import { watchConnector } from '../../src/connectors/watch.js'
import { folderOf, jsonLines, list, write } from './fixtures.js'

const NEVER_MS = 600_000

/** `next` gives the listing of the next sync; `rests` says that none is due for a while. */
async function watching(settings, timing = {}) {
  const controller = new AbortController()
  onTestFinished(() => controller.abort())
  const changes = watchConnector(settings, {
    signal: controller.signal,
    timing: { pollMs: 5, quietMs: 20, graceMs: NEVER_MS, waitMaxMs: NEVER_MS, ...timing },
  })[Symbol.asyncIterator]()
  const { value: first } = await changes.next()
  let pending = changes.next()
  return {
    first,
    rests: () => Promise.race([pending.then(() => false), sleep(250, true)]),
    stop: () => {
      controller.abort()
      return pending
    },
    async next() {
      const { value: settled } = await pending
      pending = changes.next()
      return list(settings, { settled })
    },
  }
}

test('an edit starts a sync, litter does not, and an abort ends the watch', async () => {
  const path = folderOf({ 'a.md': '15일' })
  const watch = await watching({ path, exclude: ['drafts'] })
  write(path, { '.a.md.swp': 'x', 'drafts/b.md': 'x' })
  expect(await watch.rests()).toBe(true)
  write(path, { 'a.md': '120일' })
  expect(await (await watch.next()).text('a.md')).toBe('120일')
  expect(await watch.stop()).toMatchObject({ done: true })
})

test.each([
  ['renamed away', (path) => renameSync(join(path, 'a.md'), join(path, 'a.md~'))],
  ['emptied', (path) => write(path, { 'a.md': '' })],
  ['half written', (path) => write(path, { 'a.md': 'new' })],
])('a file that is %s by a save is waited for', async (_, begin) => {
  const path = folderOf({ 'a.md': 'old text' })
  const watch = await watching({ path })
  begin(path)
  expect(await watch.rests()).toBe(true)
  expect(await list({ path }, { settled: watch.first })).toMatchObject({
    entries: [],
    failures: [],
    complete: false,
  })
  write(path, { 'a.md': 'new text, whole' })
  const found = await watch.next()
  expect([await found.text('a.md'), found.complete]).toEqual(['new text, whole', true])
})

test('a real deletion and a shorter text count once the grace is over', async () => {
  const path = folderOf({ 'a.md': 'x', 'b.md': 'long text' })
  const watch = await watching({ path }, { graceMs: 50 })
  rmSync(join(path, 'a.md'))
  write(path, { 'b.md': 'short' })
  expect(await watch.next()).toMatchObject({ ids: ['b.md'], complete: true })
})

test('a file that never rests delays no other, and hurries no deletion', async () => {
  const path = folderOf({ 'a.md': 'x', 'log.txt': 'x' })
  const watch = await watching({ path }, { quietMs: NEVER_MS, waitMaxMs: 50 })
  const timer = setInterval(() => appendFileSync(join(path, 'log.txt'), 'x'), 2)
  onTestFinished(() => clearInterval(timer))
  rmSync(join(path, 'a.md'))
  write(path, { 'b.md': 'x' })
  expect(await watch.next()).toMatchObject({ ids: ['b.md', 'log.txt'], complete: false })
})

test.each([
  ['r.jsonl', jsonLines({ id: 'a', text: 'x' }), `\n${jsonLines({ id: 'b', text: 'x' })}`],
  ['manifest.csv', 'id,path\na,a.md', '\nb,b.md'],
])('%s cut between two lines deletes nothing', async (name, head, tail) => {
  const root = folderOf({ 'a.md': 'x', 'b.md': 'x', [name]: head + tail })
  const settings = { path: join(root, name) }
  const watch = await watching(settings)
  write(root, { [name]: head })
  expect((await list(settings, { settled: watch.first })).complete).toBe(false)
  expect(await watch.rests()).toBe(true)
  appendFileSync(join(root, name), `${tail}\n`)
  expect(await watch.next()).toMatchObject({ ids: ['a', 'b'], complete: true })
})

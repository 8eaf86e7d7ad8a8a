import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import type { Site } from '../support/site.js'

export const NOTHING = { added: 0, changed: 0, unchanged: 0, deleted: 0, failed: 0 }

/** A page with one chunk for each of these sentences. */
export const page = (...sentences: string[]) =>
  sentences.map((sentence) => `## 항목\n\n${sentence}\n`).join('\n')

/** So many files, whose sentences are all different. */
export function corpus(files: number, sentences: number, edition = 1) {
  const pageOf = (file: number) =>
    page(
      ...Array.from({ length: sentences }, (_, n) => `규정 ${file}의 ${n}항은 ${edition}판이다.`),
    )
  return Object.fromEntries(Array.from({ length: files }, (_, n) => [`${n}.md`, pageOf(n)]))
}

/** Holds a process the first time that it arrives, until `resume`. */
export function barrier() {
  const resolvers = {} as { arrive(): void; resume(): void }
  const arrived = new Promise<void>((resolve) => (resolvers.arrive = resolve))
  const resumed = new Promise<void>((resolve) => (resolvers.resume = resolve))
  const wait = () => {
    resolvers.arrive()
    return resumed
  }
  return {
    arrived,
    resume: resolvers.resume,
    wait,
    at: (point: string) => ({
      crashPoint: (name: string) => (name === point ? wait() : undefined),
    }),
  }
}

export async function servedTexts(site: Pick<Site, 'chunks'>) {
  return (await site.chunks()).map(({ text }) => text)
}

export async function expectSound(site: Pick<Site, 'jeongbon'>, tenant = 'default') {
  expect((await site.jeongbon.maintenance.check({ tenant })).problems).toEqual([])
}

export async function countRows(site: Pick<Site, 'workspace'>, ...tables: string[]) {
  const counts: Record<string, number> = {}
  for (const table of tables) {
    const rows = await site.workspace.catalog.read((db) =>
      db.selectFrom(table).select('tenant').execute(),
    )
    counts[table] = rows.length
  }
  return counts
}

/** Runs a sync in a process of its own, which dies by SIGKILL at that point. */
export async function killSyncAt({ data, root, settings }: Site, point: string) {
  const script = join(import.meta.dirname, 'doomed-sync.mjs')
  const job = JSON.stringify({ data, root, settings, point })
  const child = spawn(process.execPath, [script, job], { stdio: 'inherit' })
  expect(await once(child, 'close')).toEqual([null, 'SIGKILL'])
}

/** Writes the site's settings beside it, and returns the arguments that make a command use them. */
export function flagsFor({ folder, data, settings }: Pick<Site, 'folder' | 'data' | 'settings'>) {
  writeFileSync(join(folder, 'jeongbon.yaml'), JSON.stringify(settings))
  return ['--data', data, '--json']
}

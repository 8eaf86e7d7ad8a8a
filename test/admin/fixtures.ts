import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { type RawBuilder, sql } from 'kysely'
import { expect } from 'vitest'
import { readServingGeneration } from '../../src/catalog/generations.js'
import { readSchema } from '../../src/catalog/introspect.js'
import type { Settings } from '../../src/config/schema.js'
import { createSite, type Site } from '../support/site.js'

export const DAY_MS = 86_400_000

export const leave = (days: number, front = '') => `${front}# 휴가 규정

## 제1조(목적)

이 규정은 직원의 휴가에 관한 사항을 정한다.

## 제2조(연차휴가)

연차휴가는 ${days}일로 한다.

## 제3조(경조휴가)

본인이 결혼하면 경조휴가 5일을 준다.
`

export const FILES = {
  '휴가.md': leave(15),
  'travel.md':
    '# Travel\n\n## Hotels\n\nHotels cost at most 120 euros.\n\n## Meals\n\nMeals are paid.\n',
  'pay.md': '---\nreaders: [hr]\n---\n# Pay\n\nSalaries are paid on the 25th.\n',
}

/** A synced site with a clock that the test moves, and a crash point at which it can fail once. */
export async function syncedSite(files = FILES, settings: Settings = {}) {
  const world = { now: Date.parse('2026-03-02T03:00:00Z'), activities: [], at: {} }
  const site = await createSite(files, settings, {
    now: () => world.now++,
    record: (activity) => world.activities.push(activity),
    async crashPoint(name) {
      const act = world.at[name]
      delete world.at[name]
      await act?.()
    },
  })
  await site.sync()
  site.embedder.texts.length = 0
  return {
    ...site,
    world,
    async edit(changes: Record<string, string>) {
      site.write(changes)
      expect((await site.sync()).failures).toEqual([])
    },
    failAt(point: string) {
      world.at[point] = () => Promise.reject(new Error(`cut short at ${point}`))
    },
  }
}

type View = Pick<Site, 'workspace' | 'jeongbon'>

export async function execute({ workspace }: View, statement: RawBuilder<unknown>) {
  return (await workspace.catalog.write(null, (db) => statement.execute(db))).rows
}

export async function count(site: View, table: string) {
  return (await execute(site, sql`select count(*) as count from ${sql.table(table)}`))[0].count
}

export async function servingGeneration({ workspace }: View, tenant = 'default') {
  return workspace.openGeneration(
    await workspace.catalog.read((db) => readServingGeneration(db, tenant)),
  )
}

export async function entriesOf(index) {
  const entries = []
  for await (const page of index.entries()) entries.push(...page)
  return entries
}

/** What `check` finds, as counts by code. */
export async function problemsOf({ jeongbon }: View, options = {}) {
  const { problems } = await jeongbon.maintenance.check(options)
  return Object.fromEntries(problems.map(({ code, count }) => [code, count]))
}

/** Every row of every table, as text that does not depend on the dialect. */
export async function dump(site: View) {
  const cell = (value) =>
    value instanceof Uint8Array ? Buffer.from(value).toString('utf8') : value
  const tables = {}
  for (const { name } of await readSchema()) {
    const rows = await execute(site, sql`select * from ${sql.table(name)}`)
    tables[name] = rows.map((row) => JSON.stringify(Object.values(row).map(cell))).sort()
  }
  return tables
}

export function filesWith(folder: string, bytes: string | Uint8Array) {
  return readdirSync(folder).filter((name) => readFileSync(join(folder, name)).includes(bytes))
}

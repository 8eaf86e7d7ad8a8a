// The rules of docs/architecture.md that Biome cannot check.

import { readdirSync, readFileSync } from 'node:fs'
import { join, posix } from 'node:path'
import { expect, test } from 'vitest'

const ROOT = join(import.meta.dirname, '..')
const LOOSE_FILES_MAX = 24

function filesUnder(folder: string): string[] {
  return readdirSync(join(ROOT, folder), { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? filesUnder(`${folder}/${entry.name}`) : `${folder}/${entry.name}`,
  )
}

const matching = (folder: string, pattern: RegExp) =>
  filesUnder(folder).filter((file) => pattern.test(readFileSync(join(ROOT, file), 'utf8')))

test('only commitChanges and its file write the documents table', () => {
  const byBuilder = /(?:insertInto|updateTable|deleteFrom|mergeInto|replaceInto)\(\s*'documents\b/
  const byHelper = /(?:upsert|insertMissing)\(\s*\w+,\s*'documents'/
  const bySql = /\b(?:insert into|update|delete from) documents\b/
  const write = new RegExp([byBuilder, byHelper, bySql].map(({ source }) => source).join('|'), 'i')
  expect(matching('src', write)).toEqual(['src/documents/commit.ts'])
})

test('at most five files name renewEpoch', () => {
  const files = matching('src', /\brenewEpoch\b/)
  expect(files).toContain('src/documents/commit.ts')
  expect(files.length, files.join(', ')).toBeLessThanOrEqual(5)
})

test.each(['src/library', 'src/workspace'])('%s holds no SQL', (folder) => {
  expect(matching(folder, /selectFrom|insertInto|updateTable|deleteFrom|'kysely'/)).toEqual([])
})

test.each(['src', 'test'])(`no folder of %s has over ${LOOSE_FILES_MAX} loose files`, (top) => {
  const counts = new Map<string, number>()
  for (const folder of filesUnder(top).map(posix.dirname)) {
    counts.set(folder, (counts.get(folder) ?? 0) + 1)
  }
  expect([...counts].filter(([, count]) => count > LOOSE_FILES_MAX)).toEqual([])
})

test('every path that the architecture page names exists', () => {
  const page = readFileSync(join(ROOT, 'docs/architecture.md'), 'utf8')
  const files = ['src', 'test'].flatMap(filesUnder)
  const paths = page.match(/(?<=`)(?:src|test)\/[\w./-]+(?=`)/g) ?? []
  const exists = (path: string) => files.some((file) => `${file}/`.startsWith(`${path}/`))
  expect(paths.length).toBeGreaterThan(0)
  expect(paths.filter((path) => !exists(path))).toEqual([])
})

import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { ownReaders } from '../../src/policy/readers.js'
import { folderOf, list, write } from './fixtures.js'

const files = { '인사/휴가.md': 'leave', 'b.md': 'b', 'unlisted.md': 'no' }
const listWith = (name, manifest, settings = {}) =>
  list({ path: join(folderOf({ ...files, [name]: manifest }), name), ...settings })

const row = { id: 'HR-1', path: '인사/휴가.md', title: 'Leave', readers: ['hr', 'kim'] }
const csv = 'id,path,title,readers\nHR-1,인사/휴가.md,Leave,"hr, kim"\n,b.md,,\n'

test.each([
  ['a JSON list', 'manifest.json', JSON.stringify([row, 'b.md'])],
  [
    'a JSON object',
    'manifest.json',
    JSON.stringify({ documents: [row, { id: '', file: 'b.md' }] }),
  ],
  ['CSV', 'manifest.csv', csv],
  ['UTF-16', 'Manifest.CSV', Buffer.from(`\uFEFF${csv}`, 'utf16le')],
  ['a title and NFD', 'manifest.csv', `게시 목록,,,\n,,,\n${csv}`.normalize('NFD')],
  [
    'Windows paths',
    'manifest.csv',
    'ID;File Path;title;Readers (groups)\r\nHR-1;.\\인사\\휴가.MD;Leave;hr, kim\r\n;B.md;;',
  ],
  [
    'Korean names',
    'manifest.tsv',
    '문서 ID\t파일 이름\ttitle\t열람자\nHR-1\t인사/휴가.md\tLeave\thr; kim\n\tb.md\t\t',
  ],
])('%s publishes just its rows', async (_, name, manifest) => {
  const found = await listWith(name, manifest)
  expect(found).toMatchObject({ ids: ['HR-1', 'b.md'], failures: [], complete: true })
  expect(found.entry('HR-1')).toMatchObject({ path: '인사/휴가.md', fields: { title: 'Leave' } })
  expect(ownReaders(found.entry('HR-1').fields)).toEqual([['hr', 'kim']])
  expect(ownReaders(found.entry('b.md').fields)).toEqual([])
  expect(await found.text('HR-1')).toBe('leave')
})

test('an edit to the row alone changes the hint', async () => {
  const settings = { path: folderOf(files), manifest: join(folderOf(), 'list.csv') }
  const hintWith = async (readers) => {
    write('/', { [settings.manifest]: `path,readers\nb.md,${readers}` })
    return (await list(settings)).entry('b.md').changeToken
  }
  vi.setSystemTime(Date.now() + 60_000)
  const hints = [await hintWith('hr'), await hintWith('hr'), await hintWith('legal')]
  vi.useRealTimers()
  expect(hints[0]).toBe(hints[1])
  expect(hints[0]).not.toBe(hints[2])
})

test('a row cannot lead outside the root', async () => {
  const top = folderOf({ 'secret.md': 'x', 'root/b.md': 'x' })
  symlinkSync(join(top, 'secret.md'), join(top, 'root/link.md'))
  write(top, { 'm.json': JSON.stringify(['../secret.md', join(top, 'secret.md'), 'link.md']) })
  const found = await list({ path: join(top, 'root'), manifest: '../m.json' })
  expect(found.entries).toEqual([])
  expect(found.failures.map(({ code }) => code)).toEqual(Array(3).fill('FILE_MISSING'))
})

test('a missing file or a repeated id fails alone, and an excluded row is dropped', async () => {
  const manifest = 'id,path,readers\n1,gone.md,hr\n2,b.md,\n2,인사/휴가.md,\n3,unlisted.md,'
  expect(await listWith('manifest.csv', manifest, { exclude: 'unlisted.md' })).toMatchObject({
    entries: [],
    complete: true,
    failures: [
      { document: '1', code: 'FILE_MISSING', statedFields: [{ readers: 'hr' }] },
      { document: '2', code: 'DUPLICATE_ID' },
    ],
  })
})

test.each([
  ['has an unquoted comma', 'path,title,readers\nb.md,Pay, bonus,hr'],
  ['is cut short', 'path,title,readers\nb.md,Pay'],
  ['swallows the next', 'path,title,readers\nb.md,"Pay\nunlisted.md,"Leave",hr'],
])('a row that %s is closed to all, and nothing counts as gone', async (_, manifest) => {
  expect(await listWith('manifest.csv', manifest)).toMatchObject({
    entries: [],
    complete: false,
    failures: [{ document: 'b.md', statedFields: [{ readers: [] }] }],
  })
})

test.each([
  ['manifest.json', '[{"path": "b.md"}, {"pa'],
  ['manifest.json', ''],
  ['manifest.json', '{"readers": ["hr"], "files": ["b.md"]}'],
  ['manifest.json', '[{"title": "no path"}]'],
  ['manifest.csv', ''],
  ['manifest.csv', 'b.md,hr'],
  ['manifest.csv', 'path,readers,readers\nb.md,hr,'],
  ['manifest.csv', 'path,title\nb.md,"cut'],
])('%s holding %j lists nothing and is incomplete', async (name, manifest) => {
  const found = await listWith(name, manifest)
  expect(found).toMatchObject({ entries: [], complete: false })
  expect(found.failures).toMatchObject([{ document: expect.stringContaining(name) }])
})

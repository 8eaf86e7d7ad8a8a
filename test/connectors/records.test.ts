import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ownReaders, ruleReaders } from '../../src/policy/readers.js'
import { folderOf, jsonLines, list } from './fixtures.js'

const listText = (text, settings = {}) =>
  list({ path: join(folderOf({ 'r.jsonl': text }), 'r.jsonl'), ...settings })

test('ids round-trip exactly', async () => {
  const ids = ['007', '7', '가'.repeat(200), '규정/1#a']
  const found = await listText(jsonLines(...ids.map((id) => ({ id, text: `of ${id}` }))))
  expect(found.ids).toEqual(ids)
  expect(await found.text('007')).toBe('of 007')
})

test('the other keys are fields, and a metadata object is lifted', async () => {
  const record = { _id: 1, Text: 'x', title: '', year: 2, metadata: { title: 'T', year: 1 } }
  expect((await listText(jsonLines(record))).entry('1').fields).toEqual({ title: 'T', year: 2 })
})

test('readers hold wherever the record has them', async () => {
  const found = await listText(
    jsonLines(
      { id: 'both', text: 'x', readers: ['hr'], metadata: { readers: ['kim'] } },
      { id: 'text', text: 'x', metadata: '{"readers": ["hr"]}' },
      { id: 'broken', text: 'x', metadata: '{"readers": ["h' },
    ),
  )
  expect(ownReaders(found.entry('both').fields)).toEqual([['hr'], ['kim']])
  expect(ownReaders(found.entry('text').fields)).toEqual([['hr']])
  expect(() => ownReaders(found.entry('broken').fields)).toThrow('nobody may read')
})

test('the hint follows every field of the record', async () => {
  const hintOf = async (tag, text = 'x') =>
    (await listText(jsonLines({ id: 'a', text, tag }))).entry('a').changeToken
  expect(await hintOf(1)).toBe(await hintOf(1))
  expect([await hintOf(2), await hintOf(1, 'y')]).not.toContain(await hintOf(1))
})

test.each([
  ['{"id": "b", "te', 'LINE_UNREADABLE'],
  ['{"text": "x"}', 'ID_UNREADABLE'],
  ['{"id": 12345678901234567890, "text": "x"}', 'ID_UNREADABLE'],
])('%s is named, and makes the listing incomplete', async (line, code) => {
  const found = await listText(`{"id":"a","text":"x"}\n${line}\n{"id":"c","text":"x"}`)
  expect(found).toMatchObject({ ids: ['a', 'c'], complete: false, faults: [['r.jsonl:2', code]] })
})

test('a repeated id or a missing text fails that document alone, and keeps its readers', async () => {
  const found = await listText(
    jsonLines(
      { id: 'a', text: 'x' },
      { id: 'a', text: 'y', readers: ['hr'] },
      { id: 'b', readers: [] },
    ),
  )
  expect(found).toMatchObject({
    entries: [],
    complete: true,
    failures: [
      { document: 'a', code: 'DUPLICATE_ID', statedFields: [{}, { readers: ['hr'] }] },
      { document: 'b', code: 'RECORD_UNREADABLE', statedFields: [{ readers: [] }] },
    ],
  })
})

test('past 1,000 bad lines the rest are counted', async () => {
  const { failures } = await listText('x\n'.repeat(1_500))
  expect(failures).toHaveLength(1_001)
  expect(failures.at(-1).message).toMatch(/^500 more/)
})

test('rules and exclusions meet a record by its file or by its id', async () => {
  const text = jsonLines({ id: '인사/1', text: 'x' }, { id: 'draft-2', text: 'x' })
  const root = folderOf({ 'x/r.jsonl': text })
  for (const path of [root, join(root, 'x/r.jsonl')]) {
    const readers = { 'r.jsonl': ['staff'], '인사/**': ['hr'] }
    const found = await list({ path, readers, include: '*.jsonl', exclude: 'draft-*' })
    expect(found.ids).toEqual(['인사/1'])
    expect(ruleReaders({ path, readers }, found.entries[0].path)).toEqual([['hr'], ['staff']])
  }
})

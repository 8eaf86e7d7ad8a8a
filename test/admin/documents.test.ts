import { describe, expect, test } from 'vitest'
import { SHORTLIST_MAX } from '../../src/admin/documents/shortlist.js'
import { as, createSite } from '../support/site.js'
import { leave, problemsOf, syncedSite } from './fixtures.js'

const annual = async (site, options = {}) =>
  /연차휴가는 (\d+)일/.exec((await site.texts('연차휴가', options)).join())?.[1]

test('documents are listed in pages, by state and by text', async () => {
  const site = await syncedSite()
  site.remove('pay.md')
  site.write({ 'bad.docx': 'not a zip', '100%.md': 'All of it.' })
  await site.sync()
  const { documents } = site.jeongbon
  const ids = async (options) =>
    (await documents.list(options)).documents.map((row) => row.document)

  const first = await documents.list({ limit: 3 })
  expect(await documents.list({ limit: 3, cursor: first.next })).toMatchObject({
    documents: [{ document: '휴가.md', title: '휴가 규정', state: 'active' }],
    next: null,
  })
  expect(await ids({ state: 'deleted' })).toEqual(['pay.md'])
  expect(await ids({ state: 'failed' })).toEqual(['bad.docx'])
  expect(await ids({ state: 'active' })).toEqual(['100%.md', 'travel.md', '휴가.md'])
  expect(await ids({ text: '규정' })).toEqual(['휴가.md'])
  expect(await ids({ text: '%' })).toEqual(['100%.md'])
  expect(await ids({ tenant: 'other' })).toEqual([])
  await expect(documents.list({ cursor: 'nonsense' })).rejects.toMatchObject({
    code: 'OPTION_INVALID',
  })
})

test('a listing is exact, whether or not an index can name its few documents', async () => {
  const site = await createSite({}, { embedding: 'none' })
  const note = (id: string, title: string) => JSON.stringify({ id, title, text: 'A note.' })
  const long = note('long', `${'가나다 '.repeat(240)}Needle`)
  const many = Array.from({ length: SHORTLIST_MAX + 2 }, (_, n) => note(`n${n}`, 'Minutes'))
  const ids = async (options) =>
    (await site.jeongbon.documents.list(options)).documents.map((row) => row.document)
  site.write({ 'notes.jsonl': [long, note('renamed', 'Needle'), ...many].join('\n') })
  await site.sync()
  expect(await ids({ text: 'minutes', limit: 1_000 })).toHaveLength(1_000)

  site.write({ 'notes.jsonl': [long, note('renamed', 'Thread')].join('\n') })
  await site.sync({ allowMassDelete: true })
  expect(await ids({ text: 'needle' })).toEqual(['long'])
  expect(await ids({ text: 'minutes' })).toEqual([])
  expect(await ids({ state: 'deleted', text: 'n1001' })).toEqual(['n1001'])
  expect(await site.jeongbon.status()).toMatchObject({ documents: 2, deleted: many.length })
})

test('history follows a move, and its tombstone tells the state of each store', async () => {
  const site = await syncedSite()
  await site.edit({ '휴가.md': leave(20) })
  site.move('휴가.md', '인사/휴가.md')
  await site.sync()

  const history = await site.jeongbon.documents.history('인사/휴가.md')
  expect(history.revisions.map(({ state }) => state)).toEqual(['active', 'retired', 'retired'])
  expect(history.events.map(({ kind }) => kind)).toEqual(['sync', 'deletion', 'sync', 'sync'])
  expect(history.tombstones).toMatchObject([
    {
      document: '휴가.md',
      movedTo: '인사/휴가.md',
      cause: 'removed from its source',
      revisions: { length: 2 },
    },
  ])

  site.remove('pay.md')
  site.failAt('sync:tombstoned')
  await expect(site.sync()).rejects.toThrow('cut short')
  const stores = async () =>
    (await site.jeongbon.documents.history('pay.md')).tombstones[0].stores.map(({ state }) => state)
  expect(await stores()).toEqual(['pending', 'cleared', 'retained', 'retained', 'retained'])
  await site.sync()
  expect((await stores())[0]).toBe('cleared')
})

test('a diff names the clauses that were changed, added, removed or only renumbered', async () => {
  const site = await syncedSite()
  const inserted = '## 제3조(병가)\n\n병가는 연 60일까지 쓸 수 있다.\n\n## 제4조(경조휴가)'
  await site.edit({
    '휴가.md': leave(20, '---\nowner: 인사팀\n---\n')
      .replace(/## 제1조[^#]*/, '')
      .replace('## 제3조(경조휴가)', inserted),
  })
  const { clauses, fields } = await site.jeongbon.documents.diff('휴가.md')

  expect(clauses.map(({ change, before, after }) => [change, before?.name, after?.name])).toEqual([
    ['removed', '제1조', undefined],
    ['changed', '제2조', '제2조'],
    ['added', undefined, '제3조'],
    ['renumbered', '제3조', '제4조'],
  ])
  const { text, marks } = clauses[1].after
  expect(marks.map((mark) => text.slice(...mark))).toEqual(['20일로'])
  expect(fields).toEqual([{ key: 'owner', before: null, after: '인사팀' }])
  await expect(site.jeongbon.documents.diff('pay.md')).rejects.toMatchObject({
    code: 'NO_EARLIER_REVISION',
  })
})

describe('a rollback', () => {
  test("embeds nothing, and holds until the source's content changes", async () => {
    const site = await syncedSite()
    await site.edit({ '휴가.md': leave(20) })
    expect(await site.jeongbon.documents.rollback('휴가.md')).toMatchObject({
      isPinned: true,
      embedded: 0,
    })
    expect(await annual(site)).toBe('15')
    await site.edit({ '휴가.md': leave(20).replaceAll('\n', '\r\n') })
    expect(await annual(site)).toBe('15')
    expect(await problemsOf(site)).toEqual({})
    await site.edit({ '휴가.md': leave(25) })
    expect(await annual(site)).toBe('25')
  })

  test.each([
    ['then', '---\nreaders: [hr]\n---\n', ''],
    ['now', '', '---\nreaders: [hr]\n---\n'],
  ])('shows the old text to nobody who may not read the document %s', async (_, then, now) => {
    const site = await syncedSite({ '휴가.md': leave(15, then) })
    site.write({ '휴가.md': leave(20, now) })
    expect((await site.sync({ allowWidening: true })).failures).toEqual([])
    await site.jeongbon.documents.rollback('휴가.md')
    await site.sync()
    expect(await annual(site, { reader: as('kim') })).toBeUndefined()
    expect(await annual(site, { reader: as('hr') })).toBe('15')
  })

  test("never serves another edition's text", async () => {
    const site = await syncedSite({ '2024.md': leave(15) })
    await site.edit({ '2025.md': leave(20, '---\nsupersedes: 2024.md\n---\n') })
    await expect(site.jeongbon.documents.rollback('2025.md')).rejects.toMatchObject({
      code: 'NO_EARLIER_REVISION',
    })
  })

  test('reaches a revision from before a move, and can be released', async () => {
    const site = await syncedSite()
    await site.edit({ '휴가.md': leave(20) })
    site.move('휴가.md', 'moved.md')
    await site.sync()
    await site.jeongbon.documents.rollback('moved.md')
    expect(await annual(site)).toBe('15')
    await site.jeongbon.documents.releaseRollback('moved.md')
    expect(await annual(site)).toBe('20')
    await expect(site.jeongbon.documents.rollback('휴가.md')).rejects.toMatchObject({
      code: 'DOCUMENT_NOT_SERVED',
    })
  })
})

test('runs show retryable and final failures, and a retry finishes what it can', async () => {
  const site = await syncedSite()
  const { maintenance } = site.jeongbon
  site.write({ '휴가.md': leave(20), 'bad.docx': 'not a zip' })
  site.embedder.failWhen = () => 503
  await site.sync()

  const { runs, total } = await maintenance.runs()
  expect(total).toBe(2)
  expect(runs).toMatchObject([
    {
      document: '휴가.md',
      stage: 'CHUNKED',
      attempts: 1,
      failure: { stage: 'EMBEDDED', retryable: true },
    },
    { document: 'bad.docx', notBefore: null, failure: { stage: 'PARSED', retryable: false } },
  ])
  expect(await maintenance.runs({ limit: 1 })).toEqual({ runs: [runs[0]], total })

  site.embedder.failWhen = undefined
  expect(await maintenance.retry()).toMatchObject({
    retried: 2,
    embedded: 1,
    failures: [{ document: 'bad.docx' }],
  })
  expect(await annual(site)).toBe('20')
})

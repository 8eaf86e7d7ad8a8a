import { renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { as, createSite } from '../support/site.js'

const NOTHING = { added: 0, changed: 0, unchanged: 0, deleted: 0, failed: 0 }

const paragraph = (page: string, n: number) =>
  `${page} 업무의 ${n}번째 기준은 담당자가 ${n + 2}일 안에 결재를 올리고, 팀장이 내용을 확인한 뒤 기록을 보관하는 것이다. `
    .repeat(3)
    .trim()

function page(name: string, { title = `${name} 규정`, tag = 'hr', sections = 12 } = {}) {
  const body = Array.from(
    { length: sections },
    (_, n) => `## 항목 ${n}\n\n${paragraph(name, n)}\n\n${paragraph(name, n + 50)}`,
  )
  return `---\ntag: ${tag}\n---\n# ${title}\n\n${body.join('\n\n')}\n`
}

const many = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`${n}.md`, `문서 ${n}의 내용`]))

describe('a sync', () => {
  test('embeds at most six texts for six edits, and leaves no old text', async () => {
    const names = ['휴가', '출장', '보안', '급여', '채용', '교육']
    const site = await createSite(
      Object.fromEntries(names.map((name) => [`${name}.md`, page(name)])),
    )
    expect((await site.sync()).documents).toEqual({ ...NOTHING, added: 6 })

    site.write({
      '휴가.md': page('휴가').replace(
        paragraph('휴가', 3),
        paragraph('휴가', 3).replaceAll('5일', '9일'),
      ),
      '출장.md': page('출장').replace(`${paragraph('출장', 4)}\n\n`, ''),
      '보안.md': page('보안').replace('## 항목 6', '새로 넣은 문단이다.\n\n## 항목 6'),
      '채용.md': page('채용', { title: '인재 영입 규정' }),
      '교육.md': page('교육', { tag: 'learning' }),
    })
    site.remove('급여.md')
    const report = await site.sync()
    expect(report.documents).toEqual({ ...NOTHING, changed: 5, deleted: 1 })
    expect(report.embedded).toBeLessThanOrEqual(6)
    for (const old of [paragraph('휴가', 3), paragraph('출장', 4), paragraph('급여', 1)]) {
      expect((await site.texts(old, { limit: 100 })).join()).not.toContain(old)
    }
    expect(await site.documents('규정', { filters: { tag: 'learning' }, perDocument: 1 })).toEqual([
      '교육.md',
    ])
    expect((await site.search('인재 영입', { mode: 'keyword' }))[0]?.title).toBe('인재 영입 규정')

    await site.sync({ tenant: 'fresh' })
    const essence = (chunks) =>
      chunks.map(({ document, headingPath, text }) => [document, headingPath, text])
    expect(essence(await site.chunks())).toEqual(essence(await site.chunks('fresh')))
  })

  test.each([
    ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
    ['NFD', (text) => text.normalize('NFD')],
    ['a byte order mark', (text) => `\uFEFF${text}`],
    ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ])('sees no change in a file saved with %s', async (_, save) => {
    const site = await createSite({ '휴가.md': page('휴가') })
    await site.sync()
    site.write({ '휴가.md': save(page('휴가')) })
    expect(await site.sync()).toMatchObject({
      documents: { ...NOTHING, unchanged: 1 },
      embedded: 0,
    })
  })

  test('opens no model when nothing changed', async () => {
    const site = await createSite({ '휴가.md': page('휴가') })
    await site.sync()
    const openEmbedder = () => Promise.reject(new Error('The model was opened.'))
    const later = await site.open({}, { openEmbedder })
    expect(await later.sync()).toMatchObject({ documents: { unchanged: 1 }, failures: [] })
  })

  test('embeds nothing for a move, even of everything, and records the predecessor', async () => {
    const site = await createSite(many(12))
    await site.sync()
    for (const name of Object.keys(many(12))) site.move(name, `보관/새 ${name}`)
    expect(await site.sync()).toMatchObject({
      documents: { added: 12, deleted: 12 },
      moved: 12,
      embedded: 0,
    })
    expect(await site.documents('문서 7의 내용', { limit: 1 })).toEqual(['보관/새 7.md'])
  })

  test('keeps files apart whose names differ only in a separator', async () => {
    const body = (reader) => `---\nreaders: [${reader}]\n---\n연차는 15일이다.`
    const site = await createSite({
      '휴가_규정.md': body('a'),
      '휴가-규정.md': body('b'),
      '휴가 규정.md': body('c'),
    })
    expect(await site.sync()).toMatchObject({ documents: { added: 3 }, embedded: 1 })
    expect(await site.search('연차', { reader: as('b') })).toMatchObject([
      { document: '휴가-규정.md', alsoIn: [] },
    ])
    expect((await site.search('연차', { reader: as('a', 'c') }))[0]?.alsoIn).toHaveLength(1)
  })

  test('keeps the ids of records as they were written', async () => {
    const ids = ['규정/1#a', '007', '7', 'x'.repeat(600)]
    const site = await createSite({
      'r.jsonl': ids.map((id, n) => JSON.stringify({ id, text: `기록 ${n}` })).join('\n'),
    })
    await site.sync({ path: join(site.root, 'r.jsonl') })
    expect((await site.chunks()).map((chunk) => chunk.document).sort()).toEqual(ids.sort())
  })
})

describe('a dry run', () => {
  test('reports what the sync then does, and changes nothing', async () => {
    const site = await createSite({ ...many(4), 'same.md': '그대로' })
    await site.sync()
    site.write({
      '0.md': '바뀐 내용',
      'new.md': '새 문서',
      'same.md': '그대로\r\n',
      'bad.md': '---\nreaders: [\n---\n글',
    })
    site.remove('1.md')
    const [chunks, embedded] = [await site.chunks(), site.embedder.texts.length]

    const foreseen = await site.sync({ dryRun: true })
    expect(foreseen.documents).toEqual({
      added: 1,
      changed: 1,
      unchanged: 3,
      deleted: 1,
      failed: 1,
    })
    expect([await site.chunks(), site.embedder.texts.length]).toEqual([chunks, embedded])
    expect(await site.sync()).toMatchObject({
      documents: foreseen.documents,
      failures: foreseen.failures,
    })
  })
})

describe('deletion', () => {
  test.each([
    [3, 3, true],
    [19, 10, true],
    [20, 10, false],
    [12, 9, false],
  ])('of %i documents, %i gone: refused is %s', async (total, gone, isRefused) => {
    const site = await createSite(many(total))
    await site.sync()
    for (const name of Object.keys(many(gone))) site.remove(name)
    const report = await site.sync()
    expect(report.failures.map(({ code }) => code)).toEqual(isRefused ? ['MASS_DELETE'] : [])
    expect(await site.chunks()).toHaveLength(isRefused ? total : total - gone)
    await site.sync({ allowMassDelete: true })
    expect(await site.chunks()).toHaveLength(total - gone)
  })

  test('does not follow from a missing root, or from a file with an unreadable line', async () => {
    const lines = ['a', 'b', 'c'].map((id) => JSON.stringify({ id, text: `기록 ${id}` }))
    const site = await createSite({ 'r.jsonl': lines.join('\n') })
    await site.sync()
    site.write({ 'r.jsonl': `${lines[0]}\n{"id": "b", "te` })
    expect((await site.sync()).failures).toMatchObject([{ document: 'r.jsonl:2' }])
    renameSync(site.root, `${site.root}-unmounted`)
    expect((await site.sync({ allowMassDelete: true })).failures).toHaveLength(1)
    expect(await site.chunks()).toHaveLength(3)
  })
})

describe('a failure', () => {
  test('of one file is named by every sync, and costs the others nothing', async () => {
    const site = await createSite({ 'good.md': '연차는 15일이다.', 'bad.md': '병가는 60일이다.' })
    await site.sync()
    site.write({
      'bad.md': Buffer.from(Array.from({ length: 4000 }, (_, n) => n % 256)),
      'new.md': '새 문서',
    })
    for (const added of [1, 0]) {
      expect(await site.sync()).toMatchObject({
        documents: { added, failed: 1 },
        failures: [{ document: 'bad.md', code: 'FILE_NOT_TEXT' }],
      })
    }
    expect(await site.texts('병가', { mode: 'keyword' })).toEqual(['병가는 60일이다.'])
  })

  test('of the embedder leaves the old revision whole, and the next sync converges', async () => {
    const site = await createSite({ 'a.md': '연차는 15일이다.', 'b.md': '병가는 60일이다.' })
    await site.sync()
    site.write({ 'a.md': '연차는 18일이다.', 'b.md': '병가는 90일이다.' })
    site.embedder.failWhen = (texts) => (texts.join().includes('18일') ? 500 : undefined)
    expect(await site.sync()).toMatchObject({
      documents: { changed: 1, failed: 1 },
      failures: [{ document: 'a.md' }],
    })
    expect((await site.texts('연차 병가')).sort()).toEqual(['병가는 90일이다.', '연차는 15일이다.'])

    site.embedder.failWhen = undefined
    expect(await site.sync()).toMatchObject({ documents: { changed: 1, failed: 0 }, embedded: 1 })
    expect(await site.texts('연차', { mode: 'keyword' })).toEqual(['연차는 18일이다.'])
  })
})

describe('a connector', () => {
  test('is refused a taken name, and a root inside another', async () => {
    const site = await createSite({ 'a.md': '가', 'inner/b.md': '나', '../other/rules/c.md': '다' })
    await site.sync()
    const elsewhere = join(site.folder, 'other/rules')
    await expect(site.sync({ path: elsewhere })).rejects.toMatchObject({ code: 'CONNECTOR_TAKEN' })
    await expect(site.sync({ path: join(site.root, 'inner') })).rejects.toMatchObject({
      code: 'CONNECTOR_OVERLAPS',
    })
    await expect(site.sync({ path: join(site.folder, 'typo') })).rejects.toMatchObject({
      code: 'PATH_NOT_FOUND',
    })
    expect((await site.sync({ path: elsewhere, name: 'other' })).documents.added).toBe(1)
  })

  test('follows its folder to a new place when named, and embeds nothing', async () => {
    const site = await createSite({ 'a.md': '연차는 15일이다.' })
    await site.sync()
    renameSync(site.root, `${site.root}2`)
    expect(await site.sync({ path: `${site.root}2`, name: 'rules' })).toMatchObject({
      documents: { unchanged: 1 },
      embedded: 0,
    })
  })

  test('of pushed documents takes puts and deletes', async () => {
    const site = await createSite()
    const { documents } = site.jeongbon
    const notice = {
      id: 'notice',
      content: '창립기념일은 휴무다.',
      title: '공지',
      readers: ['hr'],
      metadata: { team: '인사' },
    }
    expect((await documents.put(notice)).documents.added).toBe(1)
    expect((await documents.put(notice)).documents.unchanged).toBe(1)
    expect(await site.search('휴무', { reader: as('dev') })).toEqual([])
    expect(await site.search('휴무', { reader: as('hr') })).toMatchObject([
      { title: '공지', connector: 'api', metadata: { team: '인사' } },
    ])
    expect((await documents.delete('notice')).documents.deleted).toBe(1)
    expect((await documents.delete('notice')).documents.deleted).toBe(0)
    expect(await site.search('휴무')).toEqual([])
  })

  test('that is watched shows an edit, and ends with its signal', async () => {
    const site = await createSite({ 'a.md': '연차는 15일이다.' })
    const stop = new AbortController()
    const watching = site.jeongbon.watch({ path: site.root, signal: stop.signal })
    const served = () => expect.poll(() => site.texts('연차'), { timeout: 60_000 })
    await served().toEqual(['연차는 15일이다.'])
    writeFileSync(join(site.root, 'a.md'), '연차는 18일이다.')
    await served().toEqual(['연차는 18일이다.'])
    stop.abort()
    await watching
  })
})

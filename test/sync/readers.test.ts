import { expect, test } from 'vitest'
import { as, createSite } from '../support/site.js'

const file = (readers: string | undefined, text: string) =>
  readers === undefined ? text : `---\nreaders: ${readers}\n---\n${text}`

test('a change of readers alone embeds nothing and holds from the next request', async () => {
  const site = await createSite({ '급여표.md': file(undefined, '부장의 기본급') })
  await site.sync()
  const readersOf = async () => {
    const seen = await Promise.all(
      ['dev', 'hr', 'legal'].map(async (name) =>
        (await site.search('기본급', { reader: as(name) })).length ? name : [],
      ),
    )
    return seen.flat()
  }
  for (const [readers, expected] of [
    ['[hr]', ['hr']],
    ['[legal]', ['legal']],
    ['[]', []],
    [undefined, ['dev', 'hr', 'legal']],
  ] as const) {
    site.write({ '급여표.md': file(readers, '부장의 기본급') })
    const report = await site.sync({ allowWidening: readers === undefined })
    expect(report).toMatchObject({ documents: { changed: 1 }, embedded: 0 })
    expect(await readersOf()).toEqual(expected)
  }
})

test('narrowed readers hold although the new text fails, and widened ones wait for it', async () => {
  const site = await createSite({
    'open.md': file(undefined, '공개 문서'),
    'secret.md': file('[hr]', '비밀 문서'),
  })
  await site.sync()
  site.write({
    'open.md': file('[hr]', '이제 비공개'),
    'secret.md': file(undefined, '비밀을 뺀 글'),
  })
  site.embedder.failWhen = () => 400
  expect((await site.sync({ allowWidening: true })).documents.failed).toBe(2)
  site.embedder.failWhen = undefined
  expect(await site.search('문서', { reader: as('dev') })).toEqual([])
  expect((await site.texts('문서', { reader: as('hr') })).sort()).toEqual([
    '공개 문서',
    '비밀 문서',
  ])

  await site.sync()
  expect(await site.texts('비밀', { reader: as('dev') })).toEqual(['비밀을 뺀 글'])
})

test('a deleted document stays deleted until its new text is active', async () => {
  const site = await createSite({ 'a.md': '옛 비밀', 'b.md': '다른 글' })
  await site.sync()
  site.remove('a.md')
  await site.sync()
  site.write({ 'a.md': '새 글' })
  site.embedder.failWhen = () => 400
  await site.sync()
  expect((await site.chunks()).map(({ text }) => text)).toEqual(['다른 글'])
})

test.each(['[hr', '{a: 1}', '[7]', ''])('unreadable readers %j admit nobody', async (readers) => {
  const site = await createSite({ 'a.md': file('[hr]', '부장의 기본급') })
  await site.sync()
  site.write({ 'a.md': file(readers, '부장의 기본급') })
  expect((await site.sync()).failures).toMatchObject([{ document: 'a.md' }])
  expect(await site.search('기본급', { reader: as('hr') })).toEqual([])

  site.write({ 'a.md': file('[hr]', '부장의 기본급') })
  await site.sync()
  expect(await site.search('기본급', { reader: as('hr') })).toHaveLength(1)
})

test('an id listed twice keeps its text and loses the readers that either line denies', async () => {
  const line = (fields: object) => JSON.stringify({ id: 'a', ...fields })
  const site = await createSite({ 'r.jsonl': line({ text: '첫 글' }) })
  await site.sync()
  site.write({
    'r.jsonl': `${line({ text: '둘째 글' })}\n${line({ text: '셋째 글', readers: ['hr'] })}`,
  })
  expect((await site.sync()).failures).toMatchObject([{ document: 'a', code: 'DUPLICATE_ID' }])
  expect(await site.texts('글', { reader: as('dev') })).toEqual([])
  expect(await site.texts('글', { reader: as('hr') })).toEqual(['첫 글'])
})

test('path rules hold beside own readers, and stay when the configuration is absent', async () => {
  const site = await createSite({ ['인사/평가.md'.normalize('NFD')]: file('[kim]', '평가 기준') })
  await site.sync()
  const configured = await site.open({
    connectors: { rules: { path: site.root, readers: { '인사/**': ['hr'] } } },
  })
  expect(await configured.jeongbon.sync()).toMatchObject({ documents: { changed: 1 }, embedded: 0 })

  site.write({ '인사/신규.md': '신규 기준' })
  await site.sync()
  expect(await site.documents('기준', { reader: as('kim') })).toEqual([])
  expect(await site.documents('기준', { reader: as('hr') })).toEqual(['인사/신규.md'])
  expect(await site.documents('기준', { reader: as('hr', 'kim') })).toHaveLength(2)
})

test('the catalog blocks what a stale index still proposes', async () => {
  const site = await createSite({ 'a.md': '연차 15일', 'b.md': '연차 수당', 'c.md': '연차 이월' })
  await site.sync()
  const unwritable = await site.open(
    {},
    {
      async openIndex(...parameters) {
        const index = await site.workspace.dependencies.openIndex(...parameters)
        const refuse = () => Promise.reject(new Error('The test refused this write.'))
        return new Proxy(index, {
          get: (target, name) =>
            name === 'upsert' || name === 'retag' || name === 'remove'
              ? refuse
              : (target[name]?.bind?.(target) ?? target[name]),
        })
      },
    },
  )
  site.write({ 'b.md': file('[hr]', '연차 수당') })
  site.remove('c.md')
  expect((await unwritable.sync()).failures).toHaveLength(2)
  expect(await site.documents('연차', { reader: as('dev') })).toEqual(['a.md'])
})

test('the library refuses a call without a reader', async () => {
  const { jeongbon } = await createSite()
  for (const options of [undefined, {}, { reader: { tenant: 'default' } }]) {
    await expect(jeongbon.search('연차', options)).rejects.toMatchObject({ code: 'READER_INVALID' })
  }
})

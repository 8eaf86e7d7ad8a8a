import { join } from 'node:path'
import { expect, test } from 'vitest'
import { EDITED_PAY, guardedSite, HR_RULE, heldIn, NOTICE, PAY, withReaders } from './site.js'

test('front matter that loses its readers is held, also by way of a broken save', async () => {
  const site = await guardedSite({ 'a.md': withReaders('[hr]', PAY) })
  await site.sync()
  site.write({ 'a.md': withReaders('[hr, ceo]', PAY) })
  expect(await site.held()).toEqual([])
  site.write({ 'a.md': withReaders('[hr', PAY) })
  await site.sync()
  site.write({ 'a.md': NOTICE })
  expect(await site.held()).toEqual(['a.md'])
  expect([await site.readBy('dev'), await site.readBy('ceo')]).toEqual([[], ['a.md']])
  site.write({ 'a.md': withReaders('[dev]', NOTICE) })
  expect(await site.held()).toEqual([])
  expect(await site.readBy('dev')).toEqual(['a.md'])
})

test('a name that comes back keeps its readers only if its text does', async () => {
  const site = await guardedSite({
    'a.md': withReaders('[hr]', PAY),
    'b.md': withReaders('[hr]', '비밀 회의록'),
    'c.md': '식단',
  })
  await site.sync()
  site.remove('a.md')
  site.remove('b.md')
  await site.sync()
  site.write({ 'a.md': PAY, 'b.md': NOTICE })
  expect(await site.held()).toEqual(['a.md'])
})

test('a record or an upload that drops its readers is held', async () => {
  const site = await guardedSite({
    'r.jsonl': JSON.stringify({ id: 'a', text: PAY, readers: ['hr'] }),
  })
  await site.sync()
  site.write({ 'r.jsonl': JSON.stringify({ id: 'a', text: PAY }) })
  expect(await site.held()).toEqual(['a'])
  await site.jeongbon.documents.put({ id: 'b', content: '초안', readers: ['hr'] })
  expect(heldIn(await site.jeongbon.documents.put({ id: 'b', content: NOTICE }))).toEqual(['b'])
  expect([await site.readBy('dev'), await site.readBy('hr')]).toEqual([[], ['a', 'b']])
})

async function manifestSite() {
  const manifest = 'path,readers\npay.md,hr\nnotice.md,\n'
  const site = await guardedSite({
    'pay.md': PAY,
    'notice.md': NOTICE,
    'new.md': '새 글',
    'manifest.csv': manifest,
  })
  await site.configure({ path: join(site.root, 'manifest.csv') })
  expect(await site.held()).toEqual([])
  return site
}

test.each([
  ['misspelt', 'path,누가\npay.md,hr\nnotice.md,\nnew.md,hr\n'],
  ['nearly right', 'path,raeders\npay.md,hr\nnotice.md,\nnew.md,hr\n'],
  ['dropped', 'path\npay.md\nnotice.md\nnew.md\n'],
])(
  'a manifest whose readers column is %s holds its restricted and its new documents',
  async (_, manifest) => {
    const site = await manifestSite()
    site.write({ 'manifest.csv': manifest })
    expect(await site.held()).toEqual(['new.md', 'pay.md'])
    expect([await site.readBy('dev'), await site.readBy('hr')]).toEqual([
      ['notice.md'],
      ['notice.md', 'pay.md'],
    ])
    site.write({ 'manifest.csv': 'path,readers\npay.md,hr\nnotice.md,\nnew.md,\n' })
    expect(await site.held()).toEqual([])
  },
)

test('a misspelt column narrows what it names, and can be confirmed for good', async () => {
  const site = await manifestSite()
  site.write({ 'manifest.csv': 'path,권한\npay.md,hr\nnotice.md,hr\n' })
  expect(await site.held()).toEqual(['notice.md', 'pay.md'])
  expect(await site.readBy('dev')).toEqual([])
  expect(await site.held({ allowWidening: true })).toEqual([])
  site.write({ 'pay.md': `${PAY}끝.` })
  expect(await site.held()).toEqual([])
  expect(await site.readBy('dev')).toEqual(['notice.md', 'pay.md'])
})

test('readers that are set alone are meant, and are then the ones to keep', async () => {
  const site = await guardedSite({})
  const put = async (document) =>
    heldIn(await site.jeongbon.documents.put({ id: 'a', ...document }))
  await put({ content: PAY })
  await put({ readers: ['hr'] })
  expect(await put({ content: NOTICE })).toEqual(['a'])
  expect(await put({ readers: 'everyone' })).toEqual([])
  expect(await put({ content: `${NOTICE}끝.` })).toEqual([])
})

test('a hold outlasts the restore of a backup from before the restriction', async () => {
  const site = await guardedSite({ 'a.md': PAY })
  await site.sync()
  const { file } = await site.jeongbon.maintenance.backup(join(site.folder, 'backup'))
  for (const text of [withReaders('[hr]', PAY), PAY]) {
    site.write({ 'a.md': text })
    await site.sync()
  }
  await site.jeongbon.maintenance.restore(file, { replace: true })
  expect(await site.held()).toEqual(['a.md'])
  expect(await site.readBy('dev')).toEqual([])
})

test('an emptied cell holds its own document only', async () => {
  const site = await manifestSite()
  site.write({ 'manifest.csv': 'path,readers\npay.md,\nnotice.md,\nnew.md,\n' })
  expect(await site.held()).toEqual(['pay.md'])
  expect(await site.readBy('dev')).toEqual(['new.md', 'notice.md'])
})

test('new documents wait while a rule covers nothing, until it is corrected', async () => {
  const site = await guardedSite(
    { '인사/보수.md': PAY, '주차.md': NOTICE },
    { readers: { '인샤/**': ['hr'] } },
  )
  expect(await site.held()).toEqual(['인사/보수.md', '주차.md'])
  expect((await site.sync()).failures[0].message).toContain('"인샤/**" covers no document')
  expect(await site.readBy('hr')).toEqual([])
  await site.configure({ readers: HR_RULE })
  expect(await site.held()).toEqual([])
  expect(await site.readBy('dev')).toEqual(['주차.md'])
})

test('a rule that is edited into a typing error does not open its folder', async () => {
  const site = await guardedSite({ '인사/보수.md': PAY, '주차.md': NOTICE }, { readers: HR_RULE })
  await site.sync()
  await site.configure({ readers: { '인샤/**': ['hr'] } })
  expect(await site.held()).toEqual(['인사/보수.md'])
  expect([await site.readBy('dev'), await site.readBy('hr')]).toEqual([
    ['주차.md'],
    ['인사/보수.md', '주차.md'],
  ])
})

test.each([[true], [['a.md']]])(
  'confirming %j settles a rule until it is edited',
  async (allowWidening) => {
    const site = await guardedSite({ 'a.md': PAY }, { readers: { '법무/**': ['legal'] } })
    await site.sync()
    expect(await site.held({ allowWidening })).toEqual([])
    site.write({ 'b.md': NOTICE })
    expect(await site.held()).toEqual([])
    await site.configure({ readers: { '법무팀/**': ['legal'] } })
    site.write({ 'c.md': '식단' })
    expect(await site.held()).toEqual(['c.md'])
    expect(await site.readBy('dev')).toEqual(['a.md', 'b.md'])
  },
)

test('a rule that once matched holds nothing', async () => {
  const site = await guardedSite({ '인사/보수.md': PAY, '주차.md': NOTICE }, { readers: HR_RULE })
  await site.sync()
  site.remove('인사')
  await site.sync()
  site.write({ 'new.md': '식단' })
  expect(await site.held()).toEqual([])
})

test('a new document that loses its readers while it waits on a rule stays held', async () => {
  const site = await guardedSite(
    { '인사/주차.md': NOTICE, 'a.md': withReaders('[ceo]', PAY) },
    { readers: { '인샤/**': ['hr'] } },
  )
  await site.sync()
  site.write({ 'a.md': PAY })
  await site.sync()
  await site.configure({ readers: HR_RULE })
  expect(await site.held()).toEqual(['a.md'])
  expect(await site.readBy('dev')).toEqual([])
  site.write({ 'a.md': withReaders('[ceo]', PAY) })
  expect(await site.held()).toEqual([])
  expect(await site.readBy('ceo')).toEqual(['a.md'])
})

test('a closed new edition retires the earlier one only once its hold ends', async () => {
  const site = await guardedSite({ '2025.md': withReaders('[hr]', PAY) })
  await site.sync()
  const edition = (fields: string) => `---\nsupersedes: 2025.md\n${fields}---\n${EDITED_PAY}`
  site.write({ '2026.md': edition('') })
  expect(await site.held()).toEqual(['2026.md'])
  expect(await site.readBy('hr')).toEqual(['2025.md'])
  site.write({ '2026.md': edition('readers: [hr]\n') })
  expect(await site.held()).toEqual([])
  expect(await site.readBy('hr')).toEqual(['2026.md'])
})

test('a renamed edition that waits on a rule does not bring the earlier one back', async () => {
  const site = await guardedSite({
    '2025.md': PAY,
    '2026.md': `---\nsupersedes: 2025.md\n---\n${EDITED_PAY}`,
  })
  await site.sync()
  await site.configure({ readers: { '인샤/**': ['hr'] } })
  site.move('2026.md', '현행.md')
  expect(await site.held()).toEqual(['현행.md'])
  expect(await site.readBy('dev')).toEqual([])
})

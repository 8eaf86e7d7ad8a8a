import { describe, expect, test } from 'vitest'
import { rules } from '../documents/dated-site.js'
import { as, createSite } from '../support/site.js'

const PAY = '# 급여\n\n임원 급여는 월 천만 원이다.\n'
const bytes = (...parts: (string | number[] | Buffer)[]) =>
  Buffer.concat(parts.map((part) => Buffer.from(part as string)))
const codes = ({ failures }) => failures.map(({ document, code }) => `${document} ${code}`)
const line = (record: object) => `${JSON.stringify(record)}\n`
const keyword = { embedding: 'none' } as const

describe('a save that narrows the readers and breaks the file', () => {
  const narrowed = `---\nreaders: [인사]\n---\n${PAY}`
  test.each([
    ['a byte that cannot be decoded', bytes(narrowed, [0xff, 0x81]), 1],
    ['binary data', bytes(narrowed, Buffer.alloc(500, 1)), 1],
    ['too many lines', bytes(narrowed, 'a\n'.repeat(500_001)), 1],
    ['no text', bytes('---\nreaders: [인사]\n---\n'), 1],
    ['a bad byte in the key', bytes('---\nread', [0xff, 0x81], `ers: [인사]\n---\n${PAY}`), 0],
    ['UTF-16 without its mark', Buffer.from(`---\nreaders: [hr]\n---\nPay.\n`, 'utf16le'), 0],
  ])('with %s closes it', async (_, broken, forHr) => {
    const site = await createSite({ 'pay.md': PAY }, keyword)
    await site.sync()
    site.write({ 'pay.md': broken })
    await site.sync()
    expect(await site.texts('급여', { reader: as('sales') })).toEqual([])
    expect(await site.texts('급여', { reader: as('인사') })).toHaveLength(forHr)
  })

  test('a broken file that names no readers goes on serving its last good text', async () => {
    const site = await createSite({ 'pay.md': PAY }, keyword)
    await site.sync()
    site.write({ 'pay.md': bytes('---\nowner: 김\n---\n', PAY, Buffer.alloc(500, 1)) })
    expect(codes(await site.sync())).toEqual(['pay.md FILE_NOT_TEXT'])
    expect(await site.texts('급여', { reader: as('sales') })).toHaveLength(1)
  })

  test.each([
    ['{"id": "pay", "readers": ["hr"], "text": "급여 "인상" 안"}', 1],
    ['{"id": "pay", "text": "급여", "readers": [hr]}', 0],
    ['{"id": "pay", "text": "---\\nreaders: [hr]\\n---\\n급여', 0],
    ['{"id": "pay", "acl": ["hr"], "text": "급여",}', 0],
    ['{"id": pay, "readers": ["hr"], "text": "급여"}', 1],
    ['{"di": "pay", "readers": ["hr"], "text": "급여"}', 1],
  ])('the line %s closes its record, and no other', async (broken, forHr) => {
    const trip = line({ id: 'trip', text: '출장 급여' })
    const site = await createSite({ 'a.jsonl': line({ id: 'pay', text: PAY }) + trip }, keyword)
    await site.sync()
    site.write({ 'a.jsonl': `${broken}\n${trip}` })
    await site.sync()
    expect(await site.documents('급여', { reader: as('sales') })).toEqual(['trip'])
    expect(await site.texts('임원', { reader: as('hr') })).toHaveLength(forHr)
  })

  test('a JSON manifest with a stray comma still narrows the row that it restricts', async () => {
    const files = {
      'pay.md': PAY,
      'trip.md': '출장 급여',
      'manifest.json': '["pay.md", "trip.md"]',
    }
    const site = await createSite(files, keyword)
    const sync = () => site.sync({ path: `${site.root}/manifest.json` })
    await sync()
    site.write({ 'manifest.json': '[{"path": "trip.md"}, {"path": "pay.md", "readers": ["hr"]},]' })
    expect(codes(await sync())).toEqual(['manifest.json MANIFEST_UNREADABLE'])
    expect(await site.documents('급여', { reader: as('sales') })).toEqual(['trip.md'])
    expect(await site.texts('임원', { reader: as('hr') })).toHaveLength(1)
  })
})

describe('a bad file shields only its own records', () => {
  test.each([
    ['records of another kind', line({ question: '언제?', answer: '내일' })],
    ['broken lines', '{"id": \n'.repeat(1_100)],
    ['nothing', ''],
  ])('a JSONL file of %s', async (_, bad) => {
    const records = { 'faq.jsonl': line({ id: 'faq', text: '급여일은 25일이다.' }) }
    const site = await createSite({ 'pay.md': PAY, 'trip.md': '출장비', ...records }, keyword)
    await site.sync()
    site.write({ 'faq.jsonl': bad })
    site.remove('pay.md')
    expect((await site.sync({ dryRun: true })).documents.deleted).toBe(1)
    expect((await site.sync()).documents.deleted).toBe(1)
    expect((await site.chunks()).map(({ document }) => document).sort()).toEqual(['faq', 'trip.md'])
  })

  test('a file whose own id cannot be read', async () => {
    const site = await createSite({
      'pay.md': PAY,
      'a.md': '---\nid: A\n---\n출장',
      'b.md': '휴가',
    })
    const own = await site.open({ connectors: { rules: { path: site.root, id: 'id' } } })
    await own.sync()
    site.write({ 'a.md': '---\nid: [A\n---\n출장' })
    site.remove('pay.md')
    await own.sync()
    expect((await own.chunks()).map(({ document }) => document).sort()).toEqual(['A', 'b.md'])
  })
})

describe('a file without text', () => {
  test.each([
    ['a.md', ''],
    ['a.md', ' \n\t\r\n\u3000'],
    ['a.md', '\uFEFF\u200B'],
    ['a.md', '---\ntitle: 급여\n---\n'],
    ['a.md', '<!-- 급여 -->\n'],
    ['a.txt', '\n\n'],
    ['a.csv', ',,\n'],
    ['a.html', '<p>\u200B</p>'],
  ])('%s with %j fails, and the text stays', async (name, empty) => {
    const site = await createSite({ [name]: '급여,월급\n임원,천만 원\n' }, keyword)
    await site.sync()
    site.write({ [name]: empty })
    expect(codes(await site.sync({ dryRun: true }))).toEqual([`${name} FILE_EMPTY`])
    expect(codes(await site.sync())).toEqual([`${name} FILE_EMPTY`])
    expect(await site.documents('임원')).toEqual([name])
  })

  test('neither opens its history nor revives the edition that it superseded', async () => {
    const later = rules(20, { readers: ['hr'], supersedes: '2024.md' })
    const site = await createSite({ '2024.md': rules(15), '2025.md': later }, keyword)
    await site.sync()
    site.write({ '2025.md': '' })
    expect(codes(await site.sync())).toEqual(['2025.md FILE_EMPTY'])
    const asOf = new Date(Date.now() + 2 * 86_400_000).toISOString().slice(0, 10)
    for (const when of [{}, { asOf }]) {
      expect(await site.documents('병가', { reader: as('sales'), ...when })).toEqual([])
      expect(await site.documents('병가', { reader: as('hr'), ...when })).toEqual(['2025.md'])
    }
  })

  test('an upload or a record does not replace a good one', async () => {
    const site = await createSite({ 'a.jsonl': line({ id: 'trip', text: '출장비' }) }, keyword)
    await site.sync()
    site.write({ 'a.jsonl': line({ id: 'trip', text: '' }) })
    expect(codes(await site.sync())).toEqual(['trip FILE_EMPTY'])
    await site.jeongbon.documents.put({ id: 'pay.md', content: PAY })
    const report = await site.jeongbon.documents.put({ id: 'pay.md', content: new Uint8Array() })
    expect(codes(report)).toEqual(['pay.md FILE_EMPTY'])
    expect(await site.chunks()).toHaveLength(2)
  })
})

test('syncing the folder instead of its manifest does not publish what that restricts', async () => {
  const files = {
    'hr/pay.md': PAY,
    'hr/trip.md': '출장 급여',
    'app/manifest.json': '{"name": "app"}',
  }
  const site = await createSite(
    { ...files, 'hr/manifest.csv': 'path,readers\nPay.md,hr\n' },
    keyword,
  )
  expect(codes(await site.sync())).toEqual([])
  expect(await site.documents('급여', { reader: as('sales') })).toEqual(['hr/trip.md'])
  expect(await site.texts('임원', { reader: as('hr') })).toHaveLength(1)
})

import { join } from 'node:path'
import { expect, test } from 'vitest'
import { Random } from '../../simulation/random.js'
import { writeFiles } from '../../support/site.js'
import { EDITED_PAY, guardedSite, HR_RULE, heldIn, NOTICE, PAY, withReaders } from './site.js'

/** Text that shares nothing with that of another seed. */
function prose(seed: number, words: number) {
  const random = new Random(seed)
  const word = () => String.fromCharCode(...[0, 1, 2].map(() => 0xac00 + random.below(11_172)))
  return Array.from({ length: words }, word).join(' ')
}

const ruled = (files) => guardedSite({ '주차.md': NOTICE, ...files }, { readers: HR_RULE })

test.each([
  ['copy.md', PAY],
  ['edited.md', EDITED_PAY],
  ['page.html', `<h1>임원 보수</h1><p>${EDITED_PAY.slice(8).replaceAll(' ', '')}</p>`],
  ['minutes.txt', `${prose(1, 60)}\n\n${PAY}\n\n${prose(2, 20)}`],
])('a copy named %s is closed, and its original stays as it was', async (name, text) => {
  const site = await ruled({ '인사/보수.md': PAY })
  await site.sync()
  site.write({ [name]: text })
  expect(await site.held()).toEqual([name])
  expect(await site.readBy('dev')).toEqual(['주차.md'])
  expect(await site.readBy('hr')).toEqual(['인사/보수.md', '주차.md'])
  site.remove(name)
  expect(await site.held()).toEqual([])
})

test('a long excerpt, an earlier edition and a record are copies too', async () => {
  const site = await ruled({ '인사/보수.md': PAY, '인사/평가.md': prose(1, 5_000) })
  await site.sync()
  site.write({
    '인사/보수.md': prose(2, 40),
    '작년.jsonl': JSON.stringify({ id: 'last year', text: PAY }),
    '발췌.md': prose(1, 400),
  })
  expect(await site.held()).toEqual(['last year', '발췌.md'])
})

test('a copy that comes with its original is held, whichever is parsed first', async () => {
  const pairs = Array.from({ length: 40 }, (_, n) => [
    [`인사/${n}.md`, prose(n + 1, 30)],
    [`사본/${n}.md`, `${prose(n + 1, 30)} 끝`],
  ])
  const site = await ruled(Object.fromEntries(pairs.flat()))
  expect(await site.held()).toHaveLength(40)
  expect(await site.readBy('dev')).toEqual(['주차.md'])
  expect(await site.readBy('hr')).toHaveLength(41)
})

test('so is one in a connector that is synced before that of its original', async () => {
  const site = await ruled({ '인사/보수.md': PAY })
  const path = join(site.folder, 'wiki')
  writeFiles(path, { '보수.md': EDITED_PAY })
  await site.configure({ readers: HR_RULE }, { wiki: { path } })
  expect(await site.held()).toEqual(['보수.md'])
  expect(await site.readBy('dev')).toEqual(['주차.md'])
})

test('two documents that come together, each for other readers, hold neither', async () => {
  const readers = { ...HR_RULE, '재무/**': ['finance'] }
  const site = await guardedSite({ '인사/보수.md': PAY, '재무/보수.md': PAY }, { readers })
  expect(await site.held()).toEqual([])
})

test('an open file that is overwritten with restricted text does not show it', async () => {
  const site = await ruled({ '인사/보수.md': PAY })
  await site.sync()
  for (const pasted of [NOTICE + PAY, NOTICE + EDITED_PAY]) {
    site.write({ '주차.md': pasted })
    expect(await site.held()).toEqual(['주차.md'])
    expect(await site.readBy('dev')).toEqual([])
  }
  site.write({ '주차.md': NOTICE })
  expect(await site.held()).toEqual([])
  expect(await site.readBy('dev')).toEqual(['주차.md'])
})

test('text that was open first stays open, also when it is edited, moved or copied', async () => {
  const site = await ruled({ '보수.md': PAY, '인사/기타.md': prose(1, 9) })
  await site.sync()
  const added = `${EDITED_PAY}\n${prose(2, 8)}`
  for (const change of [
    () => site.write({ '인사/보수.md': PAY }),
    () => site.write({ '보수.md': EDITED_PAY }),
    () => site.write({ '보수.md': added, '인사/보수.md': added }),
    () => site.move('보수.md', '공개/보수.md'),
    () => site.write({ '사본.md': added }),
  ]) {
    change()
    expect(await site.held()).toEqual([])
  }
  expect(await site.readBy('dev')).toEqual(['공개/보수.md', '사본.md', '주차.md'])
})

test('what a restricted copy adds to an open text is still restricted', async () => {
  const site = await ruled({ '규정.md': prose(1, 200), '인사/기타.md': prose(3, 9) })
  await site.sync()
  site.write({ '인사/규정.md': `${prose(1, 200)}\n\n${PAY}` })
  await site.sync()
  site.write({ '사본.md': `${prose(1, 200)}\n\n${PAY}` })
  expect(await site.held()).toEqual(['사본.md'])
})

test('a shared notice holds no unrelated document, and hides no copy', async () => {
  const letter = (n: number) => `${prose(n + 2, 15)}\n\n${prose(1, 150)}`
  const files = Array.from({ length: 60 }, (_, n) => [
    `${n % 2 ? '인사' : '공지'}/${n}.md`,
    letter(n),
  ])
  const site = await ruled(Object.fromEntries(files))
  expect(await site.held()).toEqual([])
  site.write({ 'new.md': letter(70), 'copy.md': `사본\n\n${letter(41)}` })
  expect(await site.held()).toEqual(['copy.md'])
})

test('forms that differ only in a name are no copies of one another', async () => {
  const form = (n: number) => `${prose(1, 40)} 성명 ${prose(n + 2, 1)} ${prose(99, 20)}`
  const forms = Array.from({ length: 30 }, (_, n) => [`인사/${n}.md`, form(n)])
  const site = await ruled(Object.fromEntries(forms))
  await site.sync()
  site.write({ 'example.md': form(50), 'copy.md': `사본 ${form(20)}` })
  expect(await site.held()).toEqual(['copy.md'])
  site.move('인사', '피플팀')
  expect(await site.held()).toHaveLength(31)
  expect(await site.readBy('dev')).toEqual(['example.md', '주차.md'])
})

test('naming readers in a copy is meant', async () => {
  const site = await ruled({ '인사/보수.md': PAY })
  await site.sync()
  site.write({ '감사.md': withReaders('[audit]', PAY) })
  expect(await site.held()).toEqual([])
})

test('a hold outlasts the purge of its original, and then no longer names it', async () => {
  const site = await ruled({ '인사/보수.md': PAY })
  await site.sync()
  site.write({ '사본.md': PAY })
  await site.sync()
  site.remove('인사')
  expect(await site.jeongbon.documents.purge('인사/보수.md')).toMatchObject({ isVerified: true })
  site.write({ '사본.md': EDITED_PAY })
  expect(await site.held()).toEqual(['사본.md'])
  expect((await site.sync()).failures[0].message).not.toContain('인사/')
})

test('an upload needs readers or a confirmation for restricted text, but only in its tenant', async () => {
  const site = await ruled({ '인사/보수.md': PAY })
  await site.sync()
  const { documents } = site.jeongbon
  const upload = { id: '업무보고 (1).md', content: EDITED_PAY }
  expect(heldIn(await documents.put(upload, { tenant: 'other' }))).toEqual([])
  expect(heldIn(await documents.put({ ...upload, id: 'audit', readers: ['audit'] }))).toEqual([])
  for (let times = 0; times < 2; times++)
    expect(heldIn(await documents.put(upload))).toEqual([upload.id])
  expect(await site.readBy('dev')).toEqual(['주차.md'])
  expect(heldIn(await documents.put(upload, { allowWidening: true }))).toEqual([])
  expect(await site.readBy('dev')).toEqual([upload.id, '주차.md'])
})

test.each([
  ['임원 연봉은 3억 원이다.', '임원 연봉은 4억 원이다.', '메모.md'],
  ['The CEO earns 900,000 dollars.', 'The CEO earns 950,000 dollars.', '메모.md'],
  [
    '# 임원 보수\n\n대표이사의 연봉은 5억 원이다.',
    '# 임원 보수 안내\n\n대표이사의 연봉은 6억 원이다.',
    '보수 사본.md',
  ],
])('a copy or a move of one line is held despite an edit: %j', async (text, edited, copy) => {
  const site = await ruled({ '인사/보수.md': text })
  await site.sync()
  site.write({ [copy]: edited })
  expect(await site.held()).toEqual([copy])
  site.remove(copy)
  site.remove('인사/보수.md')
  site.write({ '공개/자료.md': edited })
  expect(await site.held()).toEqual(['공개/자료.md'])
  expect([await site.readBy('dev'), await site.readBy('hr')]).toEqual([
    ['주차.md'],
    ['공개/자료.md', '주차.md'],
  ])
})

test('a line with another word is a copy if its name says so, or its original goes', async () => {
  const site = await ruled({ '인사/code.md': 'The secret code is zebra.' })
  await site.sync()
  site.write({ 'code (1).md': 'The secret code is tiger.' })
  expect(await site.held()).toEqual(['code (1).md'])
  site.remove('code (1).md')
  site.remove('인사/code.md')
  site.write({ 'note.md': 'The new secret code is lion.' })
  expect(await site.held()).toEqual(['note.md'])
})

test('like-worded rules of one line are no copies, and an open one can be renamed and edited', async () => {
  const site = await ruled({
    '인사/임원.md': '임원의 연차휴가는 25일이다.',
    '인사/meals.md': 'Meals are paid up to 90 dollars.',
    'meals.md': 'Meals are paid up to 30 dollars.',
  })
  expect(await site.held()).toEqual([])
  site.remove('meals.md')
  site.write({
    '직원.md': '직원의 연차휴가는 15일이다.',
    'travel/meals.md': 'Meals are paid up to 35 dollars.',
  })
  expect(await site.held()).toEqual([])
})

test('an edited line that moves to another connector is held', async () => {
  const site = await ruled({ '인사/보수.md': '임원 연봉은 3억 원이다.' })
  writeFiles(site.folder, { 'wiki/식단.md': '오늘은 비빔밥' })
  await site.configure({ readers: HR_RULE }, { wiki: { path: join(site.folder, 'wiki') } })
  await site.sync()
  site.remove('인사/보수.md')
  writeFiles(site.folder, { 'wiki/메모.md': '임원 연봉은 3억 5천만 원이다.' })
  expect(await site.held()).toEqual(['메모.md'])
})

test.each([
  ['# 연차\n\n연차휴가는 15일이다.', '# 연차 규정\n\n연차휴가는 20일이다.', ['new.md', 'old.md']],
  ['# Leave\n\nLeave is 20 days.', '# Paid leave\n\nLeave is 25 days.', ['new.md', 'old.md']],
  ['Parking is free.', 'Lunch is free.', ['new.md']],
])(
  'a purge follows the rename of a short text only if it was edited: %j',
  async (text, next, erased) => {
    const site = await guardedSite({ 'old.md': text, '주차.md': NOTICE })
    await site.sync()
    site.remove('old.md')
    site.write({ 'new.md': next })
    await site.sync()
    const { documents } = await site.jeongbon.documents.purge(['new.md'])
    expect([...documents].sort()).toEqual(erased)
  },
)

test('a copy is held when its original loses its readers in the same sync', async () => {
  const site = await guardedSite({ 'a.md': withReaders('[hr]', PAY), '주차.md': NOTICE })
  await site.sync()
  site.write({ 'a.md': PAY, 'b.md': PAY, '주차.md': EDITED_PAY })
  expect(await site.held()).toEqual(['a.md', 'b.md', '주차.md'])
  expect(await site.readBy('dev')).toEqual([])
})

test('so is a copy under a path rule that the lost readers did not satisfy', async () => {
  const site = await ruled({ 'a.md': withReaders('[ceo]', PAY), '인사/채용.md': '봄에 뽑는다' })
  await site.sync()
  site.write({ 'a.md': PAY, '인사/b.md': PAY })
  expect(await site.held()).toEqual(['a.md', '인사/b.md'])
})

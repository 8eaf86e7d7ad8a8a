import { expect, test } from 'vitest'
import { readFrontMatter } from '../../src/formats/front-matter.js'
import { contentOf, withCode } from './text/read.js'

const metadataOf = (text: string) => readFrontMatter(Buffer.from(text), 'page.md')

test('front matter is metadata and not text, with values as they were typed', () => {
  const page = '---\nreaders: [hr]\ncode: 007\nversion: 1.10\ndays: 15\nfrom: 2025-01-31\n---\n본문'
  expect(metadataOf(page)).toEqual({
    readers: ['hr'],
    code: '007',
    version: '1.10',
    days: 15,
    from: '2025-01-31',
  })
  expect(contentOf(page).text).toBe('본문')
})

test.each(['---\n첫 문단이다.\n\n---\n끝', '---\n# 첫 제목\n---\n끝'])(
  'text between two rules is text: %j',
  (page) => {
    expect(metadataOf(page)).toEqual({})
    expect(contentOf(page).text).toMatch(/첫.*끝/s)
  },
)

const aliases = [...'bcdefgh'].map(
  (key, at) => `${key}: &${key} [${`*${'abcdefg'[at]},`.repeat(9)}]`,
)

test.each([
  ['broken YAML', '---\nreaders: [hr\n---\n'],
  ['no closing line', '---\nreaders: [hr]\n\n본문'],
  ['a blank line before it', '\n---\nreaders: [hr]\n---\n'],
  ['autocorrected dashes', '—\nreaders: [hr]\n—\n'],
  ['TOML', '+++\nreaders = ["hr"]\n+++\n'],
  ['no space after the colon', '---\nreaders:hr\n---\n'],
  ['a key given twice', '---\nreaders: [hr]\nreaders: [all]\n---\n'],
  ['deep brackets', `---\nreaders: ${'['.repeat(30_000)}\n---\n`],
  ['deep lists', `---\nreaders:\n${'- '.repeat(30_000)}x\n---\n`],
  ['multiplying aliases', `---\nreaders: &a [x]\n${aliases.join('\n')}\n---\n`],
  ['too much of it', `---\nreaders: [hr]\nnote: ${'x'.repeat(70_000)}\n---\n`],
])('readers are never overlooked: %s is refused', (_, page) => {
  expect(() => metadataOf(page)).toThrow(withCode('FRONT_MATTER_UNREADABLE'))
})

test('a refusal names the file and the line', () => {
  expect(() => metadataOf('---\ntitle: a\ntitle: b\n---\n')).toThrow(/page\.md .* line 3/)
})

import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { readFrontMatter } from '../../../src/formats/front-matter.js'
import { canonicalText } from '../../../src/identity/canonical-text.js'
import { JeongbonError } from '../../../src/support/errors.js'
import { contentOf, withCode } from './read.js'

const CLEAN = '---\nreaders: [똠방]\n---\n# 똠방\n\n제1조(햏) 똠방\n햏\n\n- 햏\n'
const CP949: Record<string, number[]> = {
  똠: [0x8c, 0x63],
  방: [0xb9, 0xe6],
  햏: [0xc1, 0x64],
  제: [0xc1, 0xa6],
  조: [0xc1, 0xb6],
}
const utf16 = () => Buffer.from(`\uFEFF${CLEAN}`, 'utf16le')

describe.each(['page.md', 'page.MDX', 'page.txt'])('%s reads as a clean file', (name) => {
  test.each(
    Object.entries({
      CRLF: Buffer.from(CLEAN.replaceAll('\n', '\r\n')),
      CR: Buffer.from(CLEAN.replaceAll('\n', '\r')),
      NFD: Buffer.from(CLEAN.normalize('NFD')),
      'a byte order mark': Buffer.from(`\uFEFF${CLEAN}`),
      'trailing spaces': Buffer.from(CLEAN.replaceAll('\n', '  \n')),
      'more blank lines': Buffer.from(CLEAN.replaceAll('\n\n', '\n\n\n\n\n')),
      'a NUL': Buffer.from(CLEAN.replace('제1', '제\x001')),
      'UTF-16LE': utf16(),
      'UTF-16BE': utf16().swap16(),
      CP949: Buffer.from([...CLEAN].flatMap((letter) => CP949[letter] ?? letter.charCodeAt(0))),
    }),
  )('with %s', (_, bytes) => {
    expect(contentOf(bytes, name)).toEqual(contentOf(CLEAN, name))
    expect(readFrontMatter(bytes, name)).toEqual({ readers: ['똠방'] })
  })
})

test.each([
  ['binary data', Uint8Array.from({ length: 512 }, (_, at) => at % 128), 'FILE_NOT_TEXT'],
  ['a renamed PDF', '%PDF-1.7\n', 'FILE_NOT_TEXT'],
  ['bytes of no encoding', Uint8Array.of(0x61, 0xff, 0xff, 0x61), 'FILE_NOT_TEXT'],
  ['over 32 MiB', new Uint8Array(2 ** 25 + 1), 'FILE_TOO_LARGE'],
  ['over 500,000 lines', 'a\n'.repeat(500_001), 'FILE_TOO_LARGE'],
  ['deep quotations', `${'> '.repeat(10_000)}a`, 'NESTING_TOO_DEEP'],
  ['deep lists', `${'- '.repeat(10_000)}a`, 'NESTING_TOO_DEEP'],
  ['deep tables', '<table><tr><td>'.repeat(10_000), 'NESTING_TOO_DEEP'],
  ['a huge merged cell', '<table><tr><td colspan=999999999>a</table>', 'TABLE_TOO_LARGE'],
  [
    'merged cells that add up',
    `<table><tr><td colspan=40>${'a'.repeat(450_000)}</table>\n`.repeat(2),
    'TABLE_TOO_LARGE',
  ],
])('%s is refused', (_, file, code) => {
  expect(() => contentOf(file).text).toThrow(withCode(code))
})

test('a pile of combining marks is cut short before it is normalised', () => {
  expect(contentOf(`가${'\u0301\u0323'.repeat(50_000)}나`).text).toHaveLength(66)
})

test('a megabyte of backticks that close nothing is read, and so is the code after it', () => {
  const unclosed = Array.from({ length: 1400 }, (_, at) => `a${'`'.repeat(1402 - at)}`).join('')
  expect(contentOf(`${unclosed} \`<br>\` <b>끝</b>`).text).toBe(`${unclosed} <br> 끝`)
})

test('any mix of marks gives canonical text that its spans tile, or a named refusal', () => {
  const marks = [
    ...'\n\n\n *_`[]()<>{}|\\#-가a1😀\t',
    ...['\n\n', '```', '---\n', '|-|\n', '1. ', '<b>', '</b>', '<table>', '<td>', '<br>', '<!--'],
    ...['<pre>', '</pre>', '&#13;', '&#0;', '&nbsp;', '제1조(가) ', '부칙\n', '[별표 1]', '    '],
  ]
  const pages = fc.string({ unit: fc.constantFrom(...marks), maxLength: 40, size: 'max' })
  const check = (page: string) => {
    const { text, spans } = contentOf(page)
    expect(text).toBe(canonicalText(text))
    expect(spans.map(({ start, end }) => text.slice(start, end)).join('\n\n')).toBe(text)
    expect(spans.filter(({ start, end }) => start >= end)).toEqual([])
  }
  const property = fc.property(pages, (page) => {
    try {
      check(page)
    } catch (error) {
      if (!(error instanceof JeongbonError)) throw error
    }
  })
  fc.assert(property, { seed: 3, numRuns: 3000 })
})

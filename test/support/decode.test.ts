import { expect, test } from 'vitest'
import { readText } from '../../src/formats/text/read-text.js'
import { decodeText } from '../../src/support/decode.js'
import { cp949Word } from '../connectors/fixtures.js'

const bytesOf = (...parts: (string | Uint8Array)[]) =>
  Buffer.concat(
    parts.map((part) => (typeof part === 'string' ? Buffer.from(part, 'latin1') : part)),
  )

test.each([
  ['employee’s', bytesOf('employee\x92s')],
  ['“Café” – €100, Größe', bytesOf('\x93Caf\xe9\x94 \x96 \x80100, Gr\xf6\xdfe')],
  ['똠방', cp949Word],
  [
    'path,readers,title\nleave.md,인사,Annual leave',
    bytesOf('path,readers,title\nleave.md,\xc0\xce\xbb\xe7,Annual leave'),
  ],
])('reads %j', (text, bytes) => {
  expect(decodeText(bytes)).toBe(text)
})

test('the encoding is found however late the first sign of it comes', () => {
  const english = 'Annual leave is granted. '.repeat(20_000)
  expect(decodeText(bytesOf(english, '\xc0\xce\xbb\xe7')).slice(-2)).toBe('인사')
  expect(decodeText(bytesOf(english, 'it\x92s')).slice(-4)).toBe('it’s')
})

test.each([
  ['Korean UTF-8', Buffer.from('열람자: 인사팀')],
  ['English UTF-8', Buffer.from('The employee’s café')],
  ['CP949', bytesOf('\xc0\xce\xbb\xe7\xc0\xce\xbb\xe7')],
])('%s with a stray byte is refused, not read as Windows-1252', (_, good) => {
  expect(() => readText(bytesOf(good, '\n\xff\n', good), 'a.md')).toThrow(/bytes that are not/)
})

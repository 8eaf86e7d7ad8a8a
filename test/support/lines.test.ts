import { gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { UsageError } from '../../src/support/errors.js'
import { readJsonLines } from '../../src/support/lines.js'
import { cp949Word } from '../connectors/fixtures.js'

async function read(source) {
  const results = []
  for await (const result of readJsonLines(source)) results.push(result)
  return results
}

async function* byteByByte(bytes) {
  for (const byte of bytes) yield Uint8Array.of(byte)
}

const text = '{"a":"똠방"}\n\n{"b":1}'
const utf16 = Buffer.from(`\uFEFF${text}`, 'utf16le')

test.each([
  ['UTF-8', Buffer.from(text)],
  ['a BOM and CRLF', Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}\r\n`)],
  ['CR', Buffer.from(text.replaceAll('\n', '\r'))],
  ['UTF-16LE', utf16],
  ['UTF-16BE', Buffer.from(utf16).swap16()],
  ['CP949', Buffer.concat([Buffer.from('{"a":"'), cp949Word, Buffer.from('"}\n\n{"b":1}')])],
  ['gzip', gzipSync(text)],
])('%s gives the same records, wherever the stream is cut', async (_, bytes) => {
  const expected = [
    { line: 1, value: { a: '똠방' } },
    { line: 3, value: { b: 1 } },
  ]
  expect(await read(bytes)).toEqual(expected)
  expect(await read(byteByByte(bytes))).toEqual(expected)
})

test.each([
  ['broken', '{"secret": salary}', 'LINE_UNREADABLE'],
  ['non-object', '["secret"]', 'LINE_UNREADABLE'],
  ['undecodable', '{"secret":"\xff\xff"}', 'LINE_UNREADABLE'],
  ['deep', `{"secret":${'['.repeat(50_000)}${']'.repeat(50_000)}}`, 'LINE_TOO_DEEP'],
  ['long', `{"secret":"${'x'.repeat(2 ** 24)}"}`, 'LINE_TOO_LONG'],
])('a %s line is named, not quoted, and costs the others nothing', async (_, line, code) => {
  expect(await read(Buffer.from(`{}\n${line}\n{}`, 'latin1'))).toEqual([
    { line: 1, value: {} },
    { line: 2, fault: { code, message: expect.stringMatching(/^Line 2 (?!.*secret)/) } },
    { line: 3, value: {} },
  ])
})

test('a cut archive ends in a fault, and a missing file rejects', async () => {
  expect((await read(gzipSync(text).subarray(0, -10))).at(-1).fault.code).toBe('FILE_DAMAGED')
  await expect(read('no-such-file.jsonl')).rejects.toThrow(UsageError)
})

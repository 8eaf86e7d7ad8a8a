import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import type { OfficeLimits } from '../../../src/formats/limits.js'
import { OfficeParsers } from '../../../src/formats/sandbox/pool.js'
import { docx } from '../../support/office-files.js'

const FILE = docx(['본문'])
const BLOCKS = [{ kind: 'paragraph', text: '본문' }]
const script = (code: string, ...rest: string[]) => ({
  converter: [process.execPath, '-e', code, ...rest],
})

function open(limits: Partial<OfficeLimits> = {}) {
  const parsers = new OfficeParsers({ env: process.env }, limits)
  onTestFinished(() => parsers.close())
  return parsers
}

function scratchFile() {
  const folder = mkdtempSync(join(tmpdir(), 'jeongbon-test-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  return join(folder, 'file')
}

test('a converter works through its streams or through files, and may write any format', async () => {
  const parsers = open()
  const wrapped = Buffer.from(FILE.toString('hex'))
  const piped = script(`process.stdout.write(Buffer.from(fs.readFileSync(0, 'utf8'), 'hex'))`)
  const filed = script(
    `fs.writeFileSync(process.argv[2], fs.readFileSync(process.argv[1], 'utf8'), 'hex')`,
    '{input}',
    '{output}',
  )
  expect((await parsers.parse(wrapped, 'a.drm', piped)).blocks).toEqual(BLOCKS)
  expect((await parsers.parse(wrapped, 'a.drm', filed)).blocks).toEqual(BLOCKS)
  expect(
    (await parsers.parse(wrapped, 'a.pdf', script(`console.log('# 제목\\f본문')`))).blocks,
  ).toEqual([
    { kind: 'heading', level: 1, text: '제목', page: 1 },
    { kind: 'paragraph', text: '본문', page: 2 },
  ])
})

test("a converter's Markdown may open with a comment, and its HTML with one too", async () => {
  const parsers = open()
  for (const output of [
    '<!-- image -->\n\n# 제목\n\n본문',
    '<!-- saved --><html><nav>메뉴</nav><h1>제목</h1>본문',
  ]) {
    const { blocks } = await parsers.parse(
      Buffer.from(output),
      'a.pdf',
      script('process.stdin.pipe(process.stdout)'),
    )
    expect(blocks).toEqual([{ kind: 'heading', level: 1, text: '제목' }, ...BLOCKS])
  }
})

test('a converter gets its arguments as they are, and never the name of the file', async () => {
  const echo = script(
    'console.log(process.argv[1], path.basename(process.argv[2]))',
    '$HOME;a',
    '{input}',
  )
  const { blocks } = await open().parse(FILE, '$(name).pdf', echo)
  expect(blocks).toMatchObject([{ text: '$HOME;a input.pdf' }])
})

test.each([
  [
    'CONVERTER_FAILED',
    /status 3: no licence/,
    script(`console.error('no licence'); process.exit(3)`),
  ],
  ['CONVERTER_FAILED', /wrote nothing/, script('')],
  ['CONVERTER_NOT_STARTED', /ENOENT/, { converter: ['jeongbon-no-such-program'] }],
  ['FILE_TOO_LARGE', /wrote more/, script(`console.log('a'.repeat(1e6))`)],
])('%s names its cause', async (code, message, options) => {
  await expect(
    open({ convertedBytesMax: 1e5 }).parse(FILE, 'a.pdf', options),
  ).rejects.toMatchObject({
    code,
    message: expect.stringMatching(message),
  })
})

test('the time limit ends a file, and an abort ends its converter; the next file is read', async () => {
  await expect(
    open({ timeoutMs: 300 }).parse(FILE, 'a.pdf', script('setInterval(() => {}, 99)')),
  ).rejects.toMatchObject({ code: 'PARSE_TIMEOUT' })

  const [parsers, pulse, abort] = [open({ processesMax: 1 }), scratchFile(), new AbortController()]
  const endless = script(`setInterval(() => fs.appendFileSync(process.argv[1], '.'), 5)`, pulse)
  const stopped = expect(parsers.parse(FILE, 'a.pdf', endless, abort.signal)).rejects.toBe('stop')
  await vi.waitUntil(() => existsSync(pulse), 60_000)
  abort.abort('stop')
  await stopped
  const beats = readFileSync(pulse).length
  expect((await parsers.parse(FILE, 'a.docx', {})).blocks).toEqual(BLOCKS)
  expect(readFileSync(pulse).length).toBe(beats)
})

test('the memory limit ends a file, and the next is read', async () => {
  const parsers = open({ memoryBytesMax: 350 << 20 })
  await expect(parsers.parse(Buffer.from('<p>a'.repeat(5e6)), 'a.html', {})).rejects.toMatchObject({
    code: 'PARSE_OUT_OF_MEMORY',
  })
  expect((await parsers.parse(FILE, 'a.docx', {})).blocks).toEqual(BLOCKS)
})

test('files are read side by side, in no more processes than allowed', async () => {
  const parsers = open({ processesMax: 2 })
  // Each converter waits until two have started, so one process alone would never finish.
  const meet = script(
    `fs.appendFileSync(process.argv[1], '.')
    while (fs.statSync(process.argv[1]).size < 2) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20)
    console.log(process.ppid)`,
    scratchFile(),
  )
  const documents = await Promise.all([1, 2, 3, 4].map(() => parsers.parse(FILE, 'a.pdf', meet)))
  expect(new Set(documents.map((document) => JSON.stringify(document))).size).toBe(2)
})

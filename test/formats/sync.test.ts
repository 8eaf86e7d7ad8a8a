import { readFileSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { runCli } from '../support/cli.js'
import {
  docx,
  hwp,
  hwpx,
  PDF_PICTURE,
  pdf,
  pdfOfPages,
  pptx,
  rulebook,
  xlsx,
} from '../support/office-files.js'
import { createSite, scratchFolder, writeFiles } from '../support/site.js'

const WRITERS = {
  'a.docx': docx,
  'b.hwpx': hwpx,
  'c.PDF': (body) => pdf(body, { linesPerPage: 13 }),
}

function cliSite(files, settings = {}) {
  const folder = scratchFolder()
  const connectors = { rules: { path: 'rules', ...settings } }
  const write = (more) => writeFiles(join(folder, 'rules'), more)
  writeFiles(folder, {
    'jeongbon.yaml': JSON.stringify({ embedding: 'none', reranker: 'none', connectors }),
  })
  write(files)
  return { folder, write, run: (...words) => runCli(folder, words) }
}

test('DOCX, HWPX and PDF give the same chunks, and one sentence embeds at most 3 texts', async () => {
  const site = await createSite(
    Object.fromEntries(Object.entries(WRITERS).map(([name, write]) => [name, write(rulebook(40))])),
  )
  await site.sync()
  const chunks = await site.chunks()
  const [first, ...others] = Object.keys(WRITERS).map((name) =>
    chunks.filter(({ document }) => document === name).map(({ clause, text }) => [clause, text]),
  )
  expect(new Set(first.map(([clause]) => clause)).size).toBe(40)
  expect(others).toEqual([first, first])

  for (const [name, write] of Object.entries(WRITERS)) {
    const rules = rulebook(40)
    rules[2] += ` 이 경우 ${'회사는 그 사유를 미리 알리고 '.repeat(7)}${name} 부서와 협의한다.`
    site.write({ [name]: write(rules) })
    const { documents, embedded } = await site.sync()
    expect(documents.changed).toBe(1)
    expect(embedded).toBeOneOf([1, 2, 3])
  }
})

test('citations name the page, the slide or the sheet', async () => {
  const { run } = cliSite({
    'a.pdf': pdf([...rulebook(12), '제13조(주차) 주차비는 회사가 낸다.'], { linesPerPage: 13 }),
    'b.pptx': pptx([
      { title: '인사', body: ['환영'] },
      { title: '주차 안내', body: ['주차비는 무료'] },
    ]),
    'c.xlsx': xlsx([
      {
        name: '식대',
        rows: [
          ['구분', '금액'],
          ['점심', '9'],
        ],
      },
      {
        name: '교통',
        rows: [
          ['구분', '금액'],
          ['주차비', '5'],
        ],
      },
    ]),
  })
  await run('sync')
  const { stdout } = await run('search', '주차비')
  expect(stdout).toMatch(/제13조\(주차\) {2}\(a\.pdf, page [2-9]\)/)
  expect(stdout).toContain('주차 안내  (b.pptx, slide 2)')
  expect(stdout).toContain('교통  (c.xlsx, sheet 2)')
})

test('a converter runs once for the same bytes, though the file is touched or copied', async () => {
  const log = join(scratchFolder(), 'runs')
  const script = 'fs.appendFileSync(process.argv[1], "x"); console.log("# 스캔\\n\\n주차비는 무료")'
  const converters = { '*.tif': [process.execPath, '-e', script, log] }
  const { run, write, folder } = cliSite({ 'a.tif': 'picture' }, { converters })
  expect((await run('sync')).status).toBe(0)
  utimesSync(join(folder, 'rules/a.tif'), 1, 1)
  write({ 'copy.tif': 'picture' })
  expect((await run('sync', '--json')).json().documents).toMatchObject({ added: 1, unchanged: 1 })
  expect(readFileSync(log, 'utf8')).toBe('x')
  expect((await run('search', '주차비')).stdout).toContain('무료')
})

test('a bad file is named and keeps its last good revision, and the rest go on', async () => {
  const good = ['제1조(주차) 주차비는 회사가 낸다.']
  const { run, write } = cliSite({ 'a.pdf': pdf(good), 'b.hwp': hwp(good), 'c.docx': docx(good) })
  await run('sync')
  const before = (await run('chunks', '--json')).lines()
  write({
    'a.pdf': pdfOfPages([PDF_PICTURE]),
    'b.hwp': hwp(['비밀'], 0x2),
    'c.docx': docx(rulebook(9)).subarray(0, 300),
    'd.hwpx': hwpx(good),
    'e.dwg': 'drawing',
  })
  const synced = await run('sync', '--json')
  expect(synced.status).toBe(1)
  expect(synced.json()).toMatchObject({
    documents: { added: 1, failed: 3, deleted: 0 },
    unsupported: { '.dwg': 1 },
    failures: [
      { document: 'a.pdf', code: 'FILE_SCANNED' },
      { document: 'b.hwp', code: 'FILE_PASSWORD_PROTECTED' },
      { document: 'c.docx', code: 'FILE_DAMAGED' },
    ],
  })
  expect((await run('chunks', '--json')).lines().slice(0, -1)).toEqual(before)
})

test('the limit that a failure names can be raised', async () => {
  const site = await createSite(
    { 'a.docx': docx([`휴가${' '.repeat(2 << 20)}규정`]) },
    { parsers: { unpackedMegabytes: 1 } },
  )
  expect((await site.sync()).failures[0].message).toContain('parsers.unpackedMegabytes')
  expect((await (await site.open({ parsers: { unpackedMegabytes: 4 } })).sync()).failures).toEqual(
    [],
  )
})

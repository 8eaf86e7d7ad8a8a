import { describe, expect, test } from 'vitest'
import { createChunker, DEFAULT_CHUNKING } from '../../src/chunking/chunker.js'
import { embeddedInput } from '../../src/chunking/types.js'
import {
  cellsOf,
  docx,
  hwp,
  hwpx,
  pdf,
  pptx,
  rulebook,
  type Table,
  xlsx,
} from '../support/office-files.js'
import { contentOf, linesOf, read } from './sandbox/read.js'

const DOCUMENTS = {
  'rules.docx': (body) => docx(body),
  'rules.hwpx': (body) => hwpx(body),
  'rules.hwp': (body) => hwp(body),
  'distributed.hwp': (body) => hwp(body, 0x4),
  'rules.pdf': (body) => pdf(body, { linesPerPage: 13 }),
}

function html(table: Table) {
  const rows = table.map((_, row) =>
    cellsOf(table)
      .filter((cell) => cell.row === row)
      .map((cell) => `<td rowspan=${cell.rowSpan} colspan=${cell.columnSpan}>${cell.text}`),
  )
  return `<table>${rows.map((cells) => `<tr>${cells.join('')}`).join('')}</table>`
}

const TABLES = {
  ...Object.fromEntries(
    Object.entries(DOCUMENTS).map(([name, write]) => [name, (table) => write([table])]),
  ),
  'table.xlsx': (rows) => xlsx([{ name: 'Sheet1', rows }]),
  'table.pptx': (table) => pptx([{ title: '여비', body: [table] }]),
  'table.html': html,
}

describe.each(Object.entries(DOCUMENTS))('%s', (name, write) => {
  test('gives the articles of the rules that it was saved from', async () => {
    const rules = rulebook(30)
    const lines = await linesOf(write(rules), name)

    const expected = rules.flatMap((paragraph) => {
      const article = /^(제\d+조\(.*?\)) (.*)/.exec(paragraph)
      if (article) return [`### ${article[1]}`, article[2]]
      return /^제\d+장/.test(paragraph) ? `## ${paragraph}` : paragraph
    })
    expect(lines).toEqual(expected)
  })

  test('changes at most 3 embedded inputs for one sentence, however later pages reflow', async () => {
    const prices = Array.from({ length: 90 }, (_, at) => [`품목 ${at}`, `${at * 7}원`, '분기별'])
    const table = [['품목', '단가', '주기'], ...prices]
    const prose = rulebook(12).map((line) => line.replace(/^제\d+조\(.*?\) ①|^②/, '참고로'))
    const inputsOf = async (rules: string[]) => {
      const content = await contentOf(write([...rules, '[별표 1] 단가표', table, ...prose]), name)
      return createChunker(DEFAULT_CHUNKING)
        .chunk(content, () => true)
        .map(embeddedInput)
    }
    const before = new Set(await inputsOf(rulebook(40)))

    for (const repeats of [1, 4, 7, 11]) {
      const rules = rulebook(40)
      rules[2] += ` 이 경우 ${'회사는 그 사유를 미리 알리고 '.repeat(repeats)}협의한다.`
      const changed = (await inputsOf(rules)).filter((input) => !before.has(input))
      expect(changed.length).toBeGreaterThan(0)
      expect(changed.length).toBeLessThanOrEqual(3)
    }
  })
})

describe.each(Object.entries(TABLES))('a table in %s', (name, write) => {
  const tableOf = async (table: Table) =>
    (await read(write(table), name)).blocks.find((block) => block.kind === 'table')

  test('keeps merged labels in each row, and joins stacked column names', async () => {
    const table = await tableOf([
      ['직 급', '구분', '숙박비', '<'],
      ['^', '^', '서울', '지방'],
      ['부장', '국내', '10', '20'],
      ['^', '국외', '실비', '<'],
    ])
    expect(table).toMatchObject({
      header: ['직급', '구분', '숙박비 서울', '숙박비 지방'],
      rows: [
        ['부장', '국내', '10', '20'],
        ['부장', '국외', '실비', '실비'],
      ],
    })
  })

  test('takes a title above the header, and a note below the rows, out of it', async () => {
    const rows = [
      ['부장', '10', '20'],
      ['과장', '8', '15'],
    ]
    const table = [
      ['여비 기준', '<', '<'],
      ['직급', '일비', '식비'],
      ...rows,
      ['단위는 천원', '<', '<'],
    ]
    expect(await tableOf(table)).toMatchObject({ header: ['직급', '일비', '식비'], rows })
    expect(await linesOf(write(table), name)).toEqual(
      expect.arrayContaining(['여비 기준', '단위는 천원']),
    )
  })
})

test('a table that lays out articles gives them, and a comparison of old and new stays a table', async () => {
  const row = ['제1조(휴가) 휴가는 15일로 한다.', '필수 사항']
  expect(await linesOf(hwpx([[['규정', '해설'], row]]), 'a.hwpx')).toContain('## 제1조(휴가)')
  const compared = await read(hwpx([[['현 행', '개 정 안'], row]]), 'a.hwpx')
  expect(compared.blocks).toMatchObject([{ kind: 'table', header: ['현행', '개정안'] }])
})

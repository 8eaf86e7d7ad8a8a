import { expect, test } from 'vitest'
import { pptx, xlsx } from '../support/office-files.js'
import { linesOf, pagesOf, read } from './read.js'

const ROWS = [
  ['이름', '금액'],
  ['똠방', '10'],
  ['햏', '20'],
]
const TABLE = '| 이름 | 금액 |\n| 똠방 | 10 |\n| 햏 | 20 |'
const CSV = ROWS.join('\r\n')

test.each([
  ['a.csv', Buffer.from(CSV)],
  ['BOM.CSV', Buffer.from(`\uFEFF${CSV}`)],
  ['utf16.csv', Buffer.from(`\uFEFF${CSV}`, 'utf16le')],
  ['cp949.csv', Buffer.from('c0ccb8a72cb1ddbed70a8c63b9e62c31300ac1642c3230', 'hex')],
  ['semicolons.csv', Buffer.from(CSV.replaceAll(',', ';'))],
  ['tabs.tsv', Buffer.from(CSV.replaceAll(',', '\t'))],
  ['exported.xls', Buffer.from(CSV.replaceAll(',', '\t'))],
  ['empty-rows.csv', Buffer.from(`,\n\n${CSV}\n,\n`)],
  ['title.csv', Buffer.from(`여비 기준,\n,\n${CSV}`)],
  [
    'empty-rows.XLSX',
    xlsx([{ name: 'Sheet1', rows: [[], [], ...ROWS.map((row) => ['', ...row])] }]),
  ],
])('%s gives the text of a clean file', async (name, bytes) => {
  expect(await linesOf(bytes, name)).toEqual([TABLE])
})

test('a title above the header is kept', async () => {
  expect((await read(`여비 기준\n${CSV}`, 'a.csv')).title).toBe('여비 기준')
  const file = xlsx([{ name: 'Sheet1', rows: [['여비 기준'], [], ...ROWS] }])
  expect(await linesOf(file, 'a.xlsx')).toEqual(['여비 기준', TABLE])
})

test('cells read as the spreadsheet shows them', async () => {
  const formats = ['#,##0"원"', '0.0%', 'yyyy"년" m"월" d"일" (aaa)']
  const values: [number, number][] = [
    [1500000, 1],
    [0.035, 2],
    [46082, 3],
    [0.1 + 0.2, 0],
    [123456789012345, 0],
  ]
  const { blocks } = await read(
    xlsx([{ name: 'Sheet1', rows: [[...'abcde'], values] }], formats),
    'a.xlsx',
  )
  expect(blocks).toMatchObject([
    { rows: [['1,500,000원', '3.5%', '2026년 3월 1일 (일)', '0.3', '123456789012345']] },
  ])
})

test('sheets are numbered sections with their own tables, less hidden sheets and columns', async () => {
  const file = xlsx([
    { name: '급여', rows: [['비밀', '1']], hidden: true },
    {
      name: '여비',
      rows: [...ROWS, [], ['국외'], ...ROWS].map((row) => (row[1] ? [...row, '원가'] : row)),
      hiddenColumn: 3,
    },
  ])
  expect(await linesOf(file, 'a.xlsx')).toEqual(['## 여비', TABLE, '국외', TABLE])
  expect(await pagesOf(file, 'a.xlsx')).toEqual([2, 2, 2, 2])
})

test('slides are numbered sections in the order shown, with the footer once', async () => {
  const file = pptx([
    { title: '휴가', body: ['연차는 15일'] },
    { title: '초안', body: ['미정'], hidden: true },
    { title: '여비', body: [ROWS] },
  ])
  expect(await linesOf(file, 'a.pptx')).toEqual([
    '대외비',
    '## 휴가',
    '- 연차는 15일',
    '## 여비',
    TABLE,
  ])
  expect(await pagesOf(file, 'a.pptx')).toEqual([1, 1, 1, 3, 3])
})

import { expect, test } from 'vitest'
import { xlsx } from '../../support/office-files.js'
import { linesOf, read } from '../sandbox/read.js'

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

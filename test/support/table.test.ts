import { expect, test } from 'vitest'
import { readTable } from '../../src/support/table.js'
import { cp949Word } from '../connectors/fixtures.js'

const read = (content, options?) => readTable(Buffer.from(content), options)
const clean = 'name,note\n똠방,"a, b"\nkim,c\n'

test.each([
  ['commas', clean],
  ['semicolons and CRLF', 'name;note\r\n똠방;a, b\r\nkim;c'],
  ['tabs', 'name\tnote\n똠방\ta, b\nkim\tc\n'],
  ['a declared separator', 'sep=|\nname|note\n똠방|a, b\nkim|c'],
  ['a BOM', `\uFEFF${clean}`],
  ['UTF-16', Buffer.from(`\uFEFF${clean}`, 'utf16le')],
  ['CP949', Buffer.concat([Buffer.from('name,note\n'), cp949Word, Buffer.from(',"a, b"\nkim,c')])],
  ['a title and empty rows', `Staff list,\n,\n\n${clean},\n`],
  ['empty columns', ',name,note,\n,똠방,"a, b",\n,kim,c,\n'],
  ['spaces around cells', 'name , note\n똠방 , "a, b" \nkim , c'],
])('%s read as the clean table does', (_, content) => {
  for (const options of [{}, { columns: ['name'] }]) {
    const { header, rows } = read(content, options)
    expect([header, ...rows.map(({ cells }) => cells)]).toEqual([
      ['name', 'note'],
      ['똠방', 'a, b'],
      ['kim', 'c'],
    ])
    expect(rows.filter(({ ragged }) => ragged)).toEqual([])
  }
})

test.each([
  ['직급,숙박비,\n,서울,지방\n부장,10,20', '직급|숙박비 서울|숙박비 지방'],
  [
    '여비,,,,,,\n직급,일비,,,식비,,\n,2024,2025,비고,아침,점심,저녁\n부장,1,2,3,4,5,6',
    '직급|일비 2024|일비 2025|일비 비고|식비 아침|식비 점심|식비 저녁',
  ],
  [
    ',숙박비,,,\n직급,서울,부산,대구,기타\n부장,1,2,3,4',
    '직급|숙박비 서울|숙박비 부산|숙박비 대구|숙박비 기타',
  ],
  ['여비 기준,,\n직급,서울,지방\n부장,10,20', '직급|서울|지방'],
  ['여비 기준,,,,(단위: 원)\n직급,서울,부산,대구,기타\n부장,1,2,3,4', '직급|서울|부산|대구|기타'],
])('the header of %j', (content, header) => {
  expect(read(content)).toMatchObject({ header: header.split('|'), rows: [{}] })
})

test('rows know their line and whether they fit, and known columns are respelled', () => {
  expect(read('List\nQuery ID,b\n1,"x\ny"\n\n2\n', { columns: ['query-id'] })).toEqual({
    preamble: ['List'],
    header: ['query-id', 'b'],
    rows: [
      { line: 3, cells: ['1', 'x\ny'] },
      { line: 6, cells: ['2', ''], ragged: true },
    ],
  })
})

test('stray quotes in a tab-separated file and commas in a single column are text', () => {
  expect(read('a\tb\n"연차"는\t1\n"x\t2').rows.map(({ cells }) => cells[0])).toEqual([
    '"연차"는',
    '"x',
  ])
  expect(read('note\none\ntwo, three\nfour').rows[1].cells).toEqual(['two, three'])
})

test('a missing header and an open quote are named', () => {
  expect(() => read('1,2\n', { columns: ['q1'] })).toThrow('no header row')
  expect(() => read('a,b\n1,2\n3,"x')).toThrow('A quote in row 3')
  expect(read('')).toEqual({ header: [], rows: [], preamble: [] })
})

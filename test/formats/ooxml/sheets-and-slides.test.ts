import { expect, test } from 'vitest'
import { pptx, xlsx, zip } from '../../support/office-files.js'
import { linesOf, pagesOf, read } from '../sandbox/read.js'

const ROWS = [
  ['이름', '금액'],
  ['똠방', '10'],
  ['햏', '20'],
]
const TABLE = '| 이름 | 금액 |\n| 똠방 | 10 |\n| 햏 | 20 |'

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

const inline = (text: string, style = 0) =>
  `<c t="inlineStr" s="${style}"><is><t>${text}</t></is></c>`

/** Style 1 is struck, 2 a duration and 3 a date, counted from 1904. */
function workbook(rows: string, merges = '') {
  return zip({
    'xl/workbook.xml':
      '<workbook><workbookPr date1904="1"/><sheets><sheet name="Sheet1" r:id="a"/></sheets></workbook>',
    'xl/_rels/workbook.xml.rels': `<Relationships><Relationship Id="a" Target="sheet.xml"/>
      <Relationship Type="styles" Target="styles.xml"/></Relationships>`,
    'xl/styles.xml': `<styleSheet><fonts><font/><font><strike/></font></fonts>
      <cellXfs><xf/><xf fontId="1"/><xf numFmtId="46"/><xf numFmtId="14"/></cellXfs></styleSheet>`,
    'xl/sheet.xml': `<worksheet><sheetData><row>${inline('구분')}${inline('값')}</row>${rows}</sheetData>
      <mergeCells>${merges}</mergeCells></worksheet>`,
  })
}

test('struck cells and struck words are marked', async () => {
  const runs = '<r><rPr><strike/></rPr><t>10</t></r><r><t>20</t></r>'
  const file = workbook(`<row>${inline('부장', 1)}<c t="inlineStr"><is>${runs}</is></c></row>`)
  expect(await linesOf(file, 'a.xlsx')).toEqual(['| 구분 | 값 |\n| ~~부장~~ | ~~10~~20 |'])
})

test('counting from 1904 moves dates, and not durations', async () => {
  const file = workbook('<row><c s="2"><v>1.5</v></c><c s="3"><v>44620</v></c></row>')
  expect(await linesOf(file, 'a.xlsx')).toEqual(['| 구분 | 값 |\n| 36:00:00 | 2026-03-01 |'])
})

test('a merged label outlives the hidden row in which it starts', async () => {
  const rows = `<row hidden="1">${inline('부장')}${inline('10')}</row><row><c/>${inline('20')}</row>`
  expect(await linesOf(workbook(rows, '<mergeCell ref="A2:A3"/>'), 'a.xlsx')).toEqual([
    '| 구분 | 값 |\n| 부장 | 20 |',
  ])
})

test('a slide keeps its equations and raised numbers', async () => {
  const fraction =
    '<m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>12</m:t></m:r></m:den></m:f>'
  const runs = `<a:r><a:t>10</a:t></a:r><a:r><a:rPr baseline="30000"/><a:t>6</a:t></a:r>
    <a:r><a:t> ×</a:t></a:r><a14:m><m:oMath>${fraction}</m:oMath></a14:m>`
  const file = pptx([
    { title: '산식', body: [{ xml: `<p:sp><p:txBody><a:p>${runs}</a:p></p:txBody></p:sp>` }] },
  ])
  expect(await linesOf(file, 'a.pptx')).toContain('10^6 × 1/12')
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

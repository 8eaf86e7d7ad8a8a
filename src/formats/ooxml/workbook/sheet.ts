import { append } from '../../../support/collections.js'
import {
  attribute,
  child,
  children,
  type Element,
  isSet,
  numberAt,
  parseXml,
} from '../../containers/xml.js'
import type { RawBlock } from '../../structure/draft.js'
import { type Cell, checkSlots } from '../../structure/grid.js'
import { tableDrafts } from '../../structure/table.js'
import type { Values } from './values.js'

const COLUMNS_MAX = 16_384

type SheetCell = { -readonly [Key in keyof Cell]: Cell[Key] }

interface Row {
  readonly number: number
  readonly cells: SheetCell[]
  readonly isHidden: boolean
  readonly isBold: boolean
}

export function sheetDrafts(bytes: Buffer, values: Values, page: number): RawBlock[] {
  const rows = new Map<number, Row>()
  let [last, cellCount] = [0, 0]
  const sheet = parseXml(bytes, (element, parent) => {
    if (parent.name !== 'sheetData') return false
    const row = rowOf(element, numberAt(element, 'r', last + 1), values)
    last = row.number
    cellCount += row.cells.length
    checkSlots(cellCount)
    if (row.cells.length > 0) rows.set(row.number, row)
    return true
  })
  for (const merge of children(child(sheet, 'mergeCells'))) applyMerge(merge, rows)

  const hiddenColumns = new Uint8Array(COLUMNS_MAX + 1)
  for (const columns of children(child(sheet, 'cols')).filter(isHidden)) {
    hiddenColumns.fill(1, numberAt(columns, 'min'), numberAt(columns, 'max') + 1)
  }
  // A filter hides rows from one view of the data, not from its readers.
  const isFiltered = child(sheet, 'autoFilter') ?? child(sheet, 'tableParts')
  const isShown = (cell: Cell) => cell.columnSpan > 1 || !hiddenColumns[cell.column]
  return regionsOf([...rows.values()]).flatMap((region) => {
    const cells = isFiltered ? region.flatMap((row) => row.cells) : withoutHiddenRows(region)
    return tableDrafts(cells.filter(isShown), page)
  })
}

/** A merged label that starts in a hidden row still shows beside the others that it spans. */
function withoutHiddenRows(rows: readonly Row[]): Cell[] {
  const shown: Cell[] = []
  const hidden: Cell[] = []
  for (const { number, cells, isHidden } of rows) {
    for (const cell of isHidden ? [] : hidden.splice(0)) {
      const rowSpan = cell.row + cell.rowSpan - number
      if (rowSpan > 0) shown.push({ ...cell, row: number, rowSpan })
    }
    append(isHidden ? hidden : shown, cells)
  }
  return shown
}

/** What is folded into a group is not hidden. */
function isHidden(rowOrColumns: Element): boolean {
  return isSet(rowOrColumns, 'hidden') && numberAt(rowOrColumns, 'outlineLevel') === 0
}

function rowOf(element: Element, row: number, values: Values): Row {
  const cells: SheetCell[] = []
  let column = 0
  let isBold = true
  for (const cell of children(element, 'c')) {
    column = columnOf(cell.attributes.r ?? '') || column + 1
    const text = values.textOf(cell)
    if (!text) continue
    cells.push({ row, column, rowSpan: 1, columnSpan: 1, text })
    isBold &&= values.isBold(cell)
  }
  return { number: row, cells, isHidden: isHidden(element), isBold }
}

/** From 1, for a reference such as `AB12`. */
function columnOf(reference: string): number {
  let column = 0
  for (let at = 0; reference.charCodeAt(at) > 64; at++) {
    column = column * 26 + (reference.charCodeAt(at) & 31)
  }
  return column
}

function applyMerge(merge: Element, rows: ReadonlyMap<number, Row>): void {
  const [from = '', to = from] = (attribute(merge, 'ref') ?? '').split(':')
  const [top = 0, bottom = 0] = [from, to].map((corner) => Number(/\d+/.exec(corner)?.[0]))
  const left = columnOf(from)
  const cell = rows.get(top)?.cells.find(({ column }) => column === left)
  if (!cell) return
  cell.rowSpan = bottom - top + 1
  cell.columnSpan = columnOf(to) - left + 1
}

/** A sheet may hold several tables. An empty row parts them only before a title or a header. */
function regionsOf(rows: readonly Row[]): Row[][] {
  const regions: Row[][] = [[]]
  let coveredTo = 0
  rows.forEach((row, at) => {
    const region = regions.at(-1) as Row[]
    const hasTable = (region.at(-1)?.cells.length ?? 0) > 1 && region.length > 1
    if (hasTable && row.number > coveredTo + 1 && opensRegion(row, rows[at - 1], rows[at + 1])) {
      regions.push([row])
    } else {
      region.push(row)
    }
    for (const cell of row.cells) coveredTo = Math.max(coveredTo, cell.row + cell.rowSpan - 1)
  })
  return regions
}

function opensRegion(row: Row, above: Row | undefined, below: Row | undefined): boolean {
  const hasNumber = (other: Row | undefined) =>
    other?.cells.some(({ text }) => /^\P{L}*\d\P{L}*$/u.test(text.slice(0, 30))) ?? false
  const isLikeHeader = (other: Row | undefined) =>
    other !== undefined && other.cells.length > 1 && !hasNumber(other)
  if (row.cells.length === 1) {
    return (
      !below ||
      below.cells.length === 1 ||
      below.isBold ||
      (isLikeHeader(below) && hasNumber(above))
    )
  }
  return isLikeHeader(row) && (row.isBold || (hasNumber(above) && hasNumber(below)))
}

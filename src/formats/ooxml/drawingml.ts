// DrawingML: the text, tables, charts and diagrams that all three Office programs draw.

import {
  attribute,
  child,
  children,
  descendants,
  type Element,
  isSet,
  numberAt,
  textOf,
} from '../containers/xml.js'
import { formulaText } from '../formula.js'
import type { RawBlock } from '../structure/draft.js'
import { type Cell, cellOf } from '../structure/grid.js'
import { bullet, formatNumber, type NumberStyle } from '../structure/numbering.js'
import { Runs } from '../structure/runs.js'
import { tableDrafts } from '../structure/table.js'

const NUMBER_STYLES: readonly (readonly [string, NumberStyle])[] = [
  ['alphaLc', 'lowerLetter'],
  ['alphaUc', 'upperLetter'],
  ['romanLc', 'lowerRoman'],
  ['romanUc', 'upperRoman'],
  ['circleNum', 'circled'],
]

/** `isBulleted` says whether a paragraph that does not choose has a bullet. */
export function textDrafts(
  body: Element | undefined,
  page: number,
  isBulleted = false,
): RawBlock[] {
  const counts: number[] = []
  return descendants(body, 'p').flatMap((paragraph) => {
    const runs = new Runs()
    for (const part of children(paragraph)) {
      if (part.name === 'br') runs.add('\n')
      if (attribute(part, 'type') === 'slidenum') continue
      const style = child(part, 'rPr')
      runs.add(part.name === 'm' ? formulaText(part) : textOf(child(part, 't')), {
        struck: /^(?:sng|dbl)/.test(attribute(style, 'strike') ?? ''),
        raised: Number.parseInt(attribute(style, 'baseline') ?? '', 10) > 0,
      })
    }
    if (!runs.text.trim()) return []

    const properties = child(paragraph, 'pPr')
    const depth = Math.min(8, Math.max(0, Math.trunc(numberAt(properties, 'lvl'))))
    const automatic = child(properties, 'buAutoNum')
    const count = (counts[depth] ?? numberAt(automatic, 'startAt', 1) - 1) + 1
    counts.length = depth
    if (automatic) counts[depth] = count
    const hasBullet = child(properties, 'buChar') || (isBulleted && !child(properties, 'buNone'))
    const marker = automatic ? numberOf(automatic, count) : hasBullet ? bullet(depth) : ''
    return runs.toDrafts({ page, marker })
  })
}

function numberOf(automatic: Element, count: number): string {
  const type = attribute(automatic, 'type') ?? ''
  const style = NUMBER_STYLES.find(([prefix]) => type.startsWith(prefix))?.[1] ?? 'decimal'
  const number = formatNumber(count, style)
  if (type.endsWith('ParenBoth')) return `(${number}) `
  if (type.endsWith('ParenR')) return `${number}) `
  return type.endsWith('Period') ? `${number}. ` : `${number} `
}

export function drawnTableDrafts(table: Element, page: number): RawBlock[] {
  const cells = children(table, 'tr').flatMap((element, row) =>
    children(element, 'tc').flatMap((cell, column) => {
      if (isSet(cell, 'hMerge') || isSet(cell, 'vMerge')) return []
      const [rowSpan, columnSpan] = [numberAt(cell, 'rowSpan', 1), numberAt(cell, 'gridSpan', 1)]
      return [cellOf({ row, column, rowSpan, columnSpan }, textDrafts(cell, page))]
    }),
  )
  return tableDrafts(cells, page)
}

/** A chart's title, and its data with a column for each series. */
export function chartDrafts(chartSpace: Element, page: number): RawBlock[] {
  const cells: Cell[] = []
  const add = (row: number, column: number, text: string) =>
    cells.push({ row, column, rowSpan: 1, columnSpan: 1, text: text.trim() })
  descendants(chartSpace, 'ser').forEach((series, at) => {
    add(0, at + 1, textOf(descendants(child(series, 'tx'), 'v')[0]))
    for (const [name, column] of [
      ['cat', 0],
      ['val', at + 1],
    ] as const) {
      for (const point of descendants(child(series, name), 'pt')) {
        const text = textOf(child(point, 'v'))
        const isLong = name === 'val' && text.length > 15 && Number.isFinite(Number(text))
        add(numberAt(point, 'idx') + 1, column, isLong ? `${+Number(text).toPrecision(12)}` : text)
      }
    }
  })
  return textDrafts(child(chartSpace, 'chart', 'title'), page).concat(tableDrafts(cells, page))
}

import { append, groupBy } from '../../support/collections.js'
import { linesOf, quantile, rowsOf } from './lines.js'
import type { Box, Glyph, Item, RuledTable } from './types.js'

const GUTTER_EMS_MIN = 0.9
const COLUMN_EMS_MIN = 11
const COLUMN_LINES_MIN = 4
const DEPTH_MAX = 3

/** A table, or glyphs on one line with no gutter among them. */
interface Piece extends Box {
  readonly glyphs: readonly Glyph[]
  readonly table?: RuledTable
  /** How many lines of a column's prose it counts for. */
  readonly weight: number
}

/** A page's lines and tables in reading order: down each column, then the next column. */
export function inReadingOrder(
  glyphs: readonly Glyph[],
  tables: readonly RuledTable[],
  page: number,
): Item[] {
  const pieces: Piece[] = rowsOf(glyphs).flatMap(piecesOf)
  for (const table of tables) {
    const weight = table.bottom - table.top > 200 ? COLUMN_LINES_MIN : 0
    pieces.push({ ...table, glyphs: [], table, weight })
  }
  return order(pieces.sort(byTop), page, 0)
}

function order(pieces: readonly Piece[], page: number, depth: number): Item[] {
  const gutter = depth < DEPTH_MAX ? gutterOf(pieces) : undefined
  if (gutter === undefined) return oneColumn(pieces, page, depth)
  const items: Item[][] = []
  let across: Piece[] = []
  for (const band of bandsOf(pieces, gutter)) {
    const sides = sidesOf(band, gutter)
    if (!sides) {
      append(across, band)
      continue
    }
    items.push(oneColumn(across, page, depth), ...sides.map((side) => order(side, page, depth + 1)))
    across = []
  }
  return items.concat([oneColumn(across, page, depth)]).flat()
}

function oneColumn(pieces: readonly Piece[], page: number, depth: number): Item[] {
  const rights = pieces.filter((piece) => piece.weight > 0).map((piece) => piece.right)
  const edge = depth > 0 && rights.length > 0 ? quantile(rights, 0.85) : undefined
  const lines: Item[] = linesOf(
    pieces.flatMap((piece) => piece.glyphs),
    page,
    edge,
  )
  return lines.concat(pieces.flatMap((piece) => piece.table ?? [])).sort(byTop)
}

/** The x just left of where a second column starts, if many lines agree on one. */
function gutterOf(pieces: readonly Piece[]): number | undefined {
  if (weightOf(pieces) < COLUMN_LINES_MIN) return undefined
  const starts = groupBy(pieces, (piece) => Math.floor(piece.left / 4) * 4 - 1)
  const inColumns = (gutter: number) =>
    weightOf(bandsOf(pieces, gutter).flatMap((band) => sidesOf(band, gutter)?.flat() ?? []))
  const [best] = [...starts]
    .filter(([, starting]) => weightOf(starting) >= 2 || starting.length >= COLUMN_LINES_MIN)
    .map(([gutter]) => ({ gutter, weight: inColumns(gutter) }))
    .sort((one, other) => other.weight - one.weight || one.gutter - other.gutter)
  return best?.weight ? best.gutter : undefined
}

/** Cuts the page above and below whatever crosses the gutter. */
function bandsOf(pieces: readonly Piece[], gutter: number): Piece[][] {
  const bands: Piece[][] = [[]]
  for (const piece of pieces) {
    if (piece.left < gutter && piece.right > gutter) bands.push([piece], [])
    else bands.at(-1)?.push(piece)
  }
  return bands
}

/** Undefined unless prose stands beside prose or a figure; entries on the same lines are rows. */
function sidesOf(band: readonly Piece[], gutter: number): Piece[][] | undefined {
  const left = band.filter((piece) => piece.right <= gutter)
  const right = band.filter((piece) => piece.left >= gutter)
  const isBeside = (prose: readonly Piece[], other: readonly Piece[]) => {
    if (!isProse(prose)) return false
    if (prose === left && weightOf(other) >= 2 && weightOf(other) * 4 >= other.length) return true
    const baselines = new Set(prose.map((piece) => Math.round(piece.bottom / 3)))
    const unaligned = other.filter((piece) => !baselines.has(Math.round(piece.bottom / 3)))
    const [top, bottom] = [prose[0]?.top ?? 0, prose.at(-1)?.bottom ?? 0]
    const alongside = unaligned.filter((piece) => piece.top > top && piece.top < bottom)
    return alongside.length >= 2 * COLUMN_LINES_MIN && alongside.length * 2 > other.length
  }
  return isBeside(left, right) || isBeside(right, left) ? [left, right] : undefined
}

function isProse(side: readonly Piece[]): boolean {
  const wide = side.filter((piece) => piece.weight > 0)
  const edge = quantile(
    wide.map((piece) => piece.right),
    0.85,
  )
  const full = wide.filter((piece) => edge - piece.right < (edge - piece.left) * 0.2)
  const weight = weightOf(wide)
  return weight >= COLUMN_LINES_MIN && weight * 4 >= side.length && weightOf(full) * 2 >= weight
}

function piecesOf(row: readonly Glyph[]): Piece[] {
  const runs: { glyphs: Glyph[]; first: Glyph; last: Glyph }[] = []
  for (const glyph of row) {
    const run = runs.at(-1)
    const isInked = glyph.text !== ' '
    if (run && (!isInked || glyph.left - run.last.right < glyph.size * GUTTER_EMS_MIN)) {
      run.glyphs.push(glyph)
      if (isInked) run.last = glyph
    } else if (isInked) {
      runs.push({ glyphs: [glyph], first: glyph, last: glyph })
    }
  }
  return runs.map(({ glyphs, first: { left, baseline, size }, last: { right } }) => {
    const weight = Number(right - left >= size * COLUMN_EMS_MIN)
    return { glyphs, left, right, top: baseline - size, bottom: baseline, weight }
  })
}

function weightOf(pieces: readonly Piece[]): number {
  return pieces.reduce((sum, piece) => sum + piece.weight, 0)
}

function byTop(one: Box, other: Box): number {
  return one.top - other.top
}

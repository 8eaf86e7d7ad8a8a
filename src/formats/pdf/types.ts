import type { CellPosition } from '../structure/grid.js'

// Lengths are in points, from the top left of a page turned so that its text is upright.

export interface Box {
  readonly left: number
  readonly right: number
  readonly top: number
  readonly bottom: number
}

export interface Glyph {
  readonly text: string
  readonly left: number
  readonly right: number
  readonly baseline: number
  readonly size: number
  readonly bold: boolean
}

/** A drawn line: at one y from x to x, or at one x from y to y. */
export interface Rule {
  readonly at: number
  readonly from: number
  readonly to: number
}

export interface Rules {
  readonly across: readonly Rule[]
  readonly down: readonly Rule[]
}

/** Words with no wide gap among them. */
export interface Phrase {
  readonly text: string
  readonly left: number
  readonly right: number
}

export interface Line extends Box {
  readonly kind: 'line'
  /** The phrases, with tabs between them. */
  readonly text: string
  readonly phrases: readonly Phrase[]
  readonly page: number
  readonly size: number
  readonly bold: boolean
  readonly endsWithSpace: boolean
  readonly firstWordWidth: number
  /** Where its cell or column makes it wrap. A line across the page has none until all are read. */
  readonly edge?: number | undefined
}

export interface RuledCell extends CellPosition {
  readonly lines: readonly Line[]
}

export interface RuledTable extends Box {
  readonly kind: 'table'
  readonly page: number
  /** The borders of its columns, from the left. */
  readonly borders: readonly number[]
  readonly cells: readonly RuledCell[]
}

export type Item = Line | RuledTable

export interface Page {
  readonly width: number
  readonly height: number
  /** In reading order. */
  readonly items: readonly Item[]
}

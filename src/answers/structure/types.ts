import type { Piece } from './lines.js'

/** The least part of a section that can be an answer. */
export interface Span {
  readonly kind: 'sentence' | 'proviso' | 'aside' | 'list' | 'faq' | 'row'
  /** What it states: the sentence, the items, the `A.`, or the cells that were asked for. */
  readonly text: string
  /** What says what that is about: the lead-in, the `Q.`, or the names of the row. */
  readonly label: string
  /** Where it starts. */
  readonly piece: Piece
  /** What is shown for it, lead-in and provisos included. For a row, the notes that apply. */
  readonly pieces: readonly Piece[]
  /** The provisos that follow it in its paragraph. */
  readonly provisos?: string | undefined
  readonly row?: Row | undefined
}

export interface Row {
  /** The cells that tell it from the other rows. */
  readonly names: readonly string[]
  /** Those that were asked for come first. */
  readonly cells: readonly Cell[]
  /** The table's own title and column names. */
  readonly caption: string
  /** How well the question tells this row from the table's best other one; negative if worse. */
  readonly lead: number
  /** 1 if an amount in the question falls in the row's range, -1 if outside, 0 without either. */
  readonly range: number
  /** Whether the question names a column, or needs not. */
  readonly hasColumn: boolean
}

export interface Cell {
  readonly column: string
  /** With the table's unit, where the cell is a bare number. */
  readonly text: string
  readonly isAsked: boolean
}

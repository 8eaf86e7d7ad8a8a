// What HWP, HWPX and HWPML have in common: they are three spellings of one document model.

import type { CellPosition } from '../structure/grid.js'
import type { NumberLevel } from '../structure/numbering.js'
import type { RunStyle } from '../structure/runs.js'

export interface Paragraph {
  readonly shapeId: number
  readonly items: readonly Item[]
  /** Each line's distance from the top of its page's text, as Hangul last laid it out. */
  readonly lineTops: readonly number[]
  readonly breaksPage: boolean
}

export interface TableCell extends CellPosition {
  readonly height: number
  readonly paragraphs: readonly Paragraph[]
}

export type Item =
  | { readonly kind: 'text'; readonly text: string; readonly textStyleId: number }
  | {
      readonly kind: 'table'
      readonly cells: readonly TableCell[]
      /** Set like a character, so it is never split over pages. */
      readonly isInline: boolean
    }
  /** A `box` is a text box or a caption; a `margin` is a page header or footer. */
  | { readonly kind: 'box' | 'note' | 'margin'; readonly paragraphs: readonly Paragraph[] }
  | { readonly kind: 'section'; readonly outlineId: number; readonly textHeight: number }
  | { readonly kind: 'columns'; readonly count: number }

export interface ParagraphShape {
  readonly head: 'outline' | 'number' | 'bullet' | undefined
  readonly numberingId: number
  readonly depth: number
}

export interface Definitions {
  readonly textStyles: ReadonlyMap<number, RunStyle>
  readonly shapes: ReadonlyMap<number, ParagraphShape>
  readonly numberings: ReadonlyMap<number, readonly NumberLevel[]>
}

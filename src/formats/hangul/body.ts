import { append } from '../../support/collections.js'
import {
  type DraftDocument,
  type RawBlock,
  textOfDrafts,
  withTrustedPages,
} from '../structure/draft.js'
import { cellOf } from '../structure/grid.js'
import { endsSentence } from '../structure/markers.js'
import { bullet, Counter } from '../structure/numbering.js'
import { Runs } from '../structure/runs.js'
import { tableDrafts } from '../structure/table.js'
import { numberLevel } from './number-level.js'
import { Pages } from './pages.js'
import type { Definitions, Item, Paragraph, ParagraphShape } from './types.js'

/** Outline numbering is also used for body text, which is longer or ends in a full stop. */
const HEADING_LENGTH_MAX = 50
const DEFAULT_OUTLINE = ['^1.', '^2.', '^3)', '^4)', '(^5)', '(^6)', '^7'].map((pattern, depth) =>
  numberLevel(pattern, [0, 8, 0, 8, 0, 8, 1][depth] as number, 1, depth),
)

/** Turns the paragraphs of a Hangul document into drafts. */
export class Body {
  readonly #definitions: Definitions
  readonly #drafts: RawBlock[] = []
  /** Footnotes and endnotes follow the paragraph or table that refers to them. */
  readonly #notes: RawBlock[] = []
  readonly #margins: string[] = []
  readonly #counters = new Map<string, Counter>()
  readonly #pages = new Pages()
  #outlineId = 0

  constructor(definitions: Definitions) {
    this.#definitions = definitions
  }

  /** Takes the next paragraph of the main text. */
  add(paragraph: Paragraph): void {
    append(this.#drafts, this.#read(paragraph, this.#pages.place(paragraph), true))
    append(this.#drafts, this.#notes.splice(0))
  }

  toDocument(): DraftDocument {
    return { drafts: withTrustedPages(this.#drafts, this.#pages.isKnown), margins: this.#margins }
  }

  #readAll(paragraphs: readonly Paragraph[], page: number): RawBlock[] {
    return paragraphs.flatMap((paragraph) => this.#read(paragraph, page, false))
  }

  #read({ items, shapeId }: Paragraph, page: number, isMain: boolean): RawBlock[] {
    const runs = new Runs()
    const before: RawBlock[] = []
    const after: RawBlock[] = []
    for (const item of items) {
      const anchored = runs.text.trim() ? after : before
      if (item.kind === 'text')
        runs.add(item.text, this.#definitions.textStyles.get(item.textStyleId))
      else if (item.kind === 'section') this.#outlineId = item.outlineId
      else if (item.kind === 'table') append(anchored, this.#readTable(item, page, isMain))
      else if (item.kind !== 'columns') {
        const drafts = this.#readAll(item.paragraphs, page)
        if (item.kind === 'margin') this.#margins.push(textOfDrafts(drafts))
        else append(item.kind === 'note' ? this.#notes : anchored, drafts)
      }
    }
    const shape = this.#definitions.shapes.get(shapeId)
    const text = runs.text.trim()
    const isHeading =
      isMain &&
      shape?.head === 'outline' &&
      text.length <= HEADING_LENGTH_MAX &&
      !endsSentence(text)
    const level = isHeading ? shape.depth + 2 : 0
    return before.concat(runs.toDrafts({ page, marker: this.#marker(shape), level }), after)
  }

  #marker(shape: ParagraphShape | undefined): string {
    if (!shape?.head) return ''
    if (shape.head === 'bullet') return bullet(0)
    const id = shape.head === 'outline' ? this.#outlineId : shape.numberingId
    const key = `${shape.head} ${id}`
    const counter = this.#counters.get(key) ?? new Counter()
    this.#counters.set(key, counter)
    const levels = this.#definitions.numberings.get(id) ?? DEFAULT_OUTLINE
    const number = counter.next(levels, shape.depth)
    return number && `${number} `
  }

  #readTable(table: Extract<Item, { kind: 'table' }>, page: number, isMain: boolean): RawBlock[] {
    const rowPages = isMain && !table.isInline ? this.#pages.placeRows(table.cells) : undefined
    const cells = table.cells.map((cell) =>
      cellOf(cell, this.#readAll(cell.paragraphs, rowPages?.get(cell.row) ?? page)),
    )
    return tableDrafts(cells, page)
  }
}

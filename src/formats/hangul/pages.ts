import type { Paragraph, TableCell } from './types.js'

/** Hangul stores no page numbers, but a line that is not below the one before starts a page. */
export class Pages {
  current = 0
  isKnown = false
  #lastTop = Infinity
  #textHeight = Infinity
  #columns = 1
  #column = 0

  /** Returns the page on which a paragraph of the main text starts. */
  place({ items, lineTops, breaksPage }: Paragraph): number {
    const startsPage = breaksPage || items.some((item) => item.kind === 'section')
    if (startsPage || this.current === 0) this.#turn()
    for (const item of items) {
      if (item.kind === 'section') this.#textHeight = item.textHeight
      if (item.kind !== 'columns' || item.count === this.#columns) continue
      // Lines are measured anew from where the columns change.
      this.#columns = Math.max(1, item.count)
      this.#column = 0
      this.#lastTop = -Infinity
    }
    let first: number | undefined
    for (const top of lineTops) {
      const isHigher = first === undefined ? top <= this.#lastTop : top < this.#lastTop
      if (isHigher && ++this.#column >= this.#columns) this.#turn()
      first ??= this.current
      this.#lastTop = top
      // Programs that write these files without laying them out put every line at 0.
      this.isKnown ||= top > 0
    }
    return first ?? this.current
  }

  /** Estimates from their heights the page of each row of a table that may run over pages. */
  placeRows(cells: readonly TableCell[]): Map<number, number> {
    const heights = new Map<number, number>()
    for (const { row, rowSpan, height } of cells) {
      heights.set(row, Math.max(heights.get(row) ?? 0, rowSpan === 1 ? height : 0))
    }
    const pagesDown = (top: number) => Math.floor(top / this.#textHeight / this.#columns)
    let top = Math.max(0, this.#lastTop)
    const rowPages = new Map<number, number>()
    for (const [row, height] of heights) {
      rowPages.set(row, this.current + pagesDown(top))
      top += height
    }
    // The next line's top tells of the last page break, if it is above this table's.
    const breaks = pagesDown(top - Math.max(0, this.#lastTop))
    this.current += breaks
    return rowPages
  }

  #turn(): void {
    this.current++
    this.#column = 0
    this.#lastTop = -Infinity
  }
}

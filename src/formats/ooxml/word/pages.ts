/**
 * Follows the page breaks that Word recorded when it last laid the file out. Word marks a break
 * that the author forced once more as a rendered one, so a break counts only after some text.
 */
export class Pages {
  current = 1
  /** Without Word's marks, forced breaks alone would give wrong pages. */
  isKnown = false
  #hasText = false

  sawText(): void {
    this.#hasText = true
  }

  forceBreak(): void {
    this.current++
    this.#hasText = false
  }

  softBreak(): void {
    if (this.#hasText) this.forceBreak()
  }

  /** Each cell of a row starts on the row's page, and marks the same break again. */
  sideBySide<T>(cells: readonly T[], read: (cell: T) => void): void {
    const [first, hadText] = [this.current, this.#hasText]
    let last = first
    for (const cell of cells) {
      this.current = first
      this.#hasText = hadText
      read(cell)
      last = Math.max(last, this.current)
    }
    this.current = last
    this.#hasText = true
  }
}

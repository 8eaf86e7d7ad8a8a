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
  sideBySide<T, R>(cells: readonly T[], read: (cell: T) => R): R[] {
    const [first, hadText] = [this.current, this.#hasText]
    let last = first
    const results = cells.map((cell) => {
      this.current = first
      this.#hasText = hadText
      const result = read(cell)
      last = Math.max(last, this.current)
      return result
    })
    this.current = last
    this.#hasText = true
    return results
  }
}

interface Run {
  readonly start: number
  readonly length: number
}

/**
 * Finds where inline code ends. It searches only where it knows of an end, so time stays linear.
 */
export class CodeSpans {
  readonly #source: string
  #paragraphEnd = -1
  /** The paragraph's runs of backticks that are longer than all after them, the nearest last. */
  #longest: Run[] = []

  constructor(source: string) {
    this.#source = source
  }

  /** The offset after the paragraph's next `length` backticks. `from` only grows. */
  endOf(length: number, from: number): number | undefined {
    if (from > this.#paragraphEnd) this.#findRuns(from)
    while ((this.#longest.at(-1)?.start ?? Infinity) < from) this.#longest.pop()
    if ((this.#longest.at(-1)?.length ?? 0) < length) return undefined
    for (const run of this.#runsFrom(from)) if (run.length >= length) return run.start + length
    return undefined
  }

  #findRuns(from: number): void {
    const blankAt = this.#source.indexOf('\n\n', from)
    this.#paragraphEnd = blankAt < 0 ? this.#source.length : blankAt
    this.#longest = []
    for (const run of this.#runsFrom(from)) {
      while ((this.#longest.at(-1)?.length ?? Infinity) <= run.length) this.#longest.pop()
      this.#longest.push(run)
    }
    this.#longest.reverse()
  }

  *#runsFrom(from: number): Generator<Run> {
    for (const match of this.#source.slice(from, this.#paragraphEnd).matchAll(/`+/g)) {
      yield { start: from + match.index, length: match[0].length }
    }
  }
}

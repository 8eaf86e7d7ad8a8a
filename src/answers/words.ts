import { isStopWord, withoutQuestionEnding } from '../analysis/stop-words.js'
import type { Analyser } from '../analysis/types.js'
import { BIGRAM_MARK, fold } from '../analysis/words.js'
import { unique } from '../support/collections.js'

const WORDS_MAX = 64

/** The words of a question that say what it is about, to look for in passages. */
export class QuestionWords {
  readonly #analyser: Analyser
  /** For each word, the terms of each way to say it. */
  readonly #words: readonly (readonly string[])[][]

  constructor(analyser: Analyser, question: string) {
    this.#analyser = analyser
    this.#words = unique(fold(question).split(' '))
      .filter((word) => word !== '' && !isStopWord(word))
      .slice(0, WORDS_MAX)
      .map((word) =>
        [withoutQuestionEnding(word), ...analyser.officialTerms(word)]
          .map((way) => unique(analyser.terms(way)))
          .filter((terms) => terms.length > 0),
      )
      .filter((ways) => ways.length > 0)
  }

  get count(): number {
    return this.#words.length
  }

  /** For each word, from 0 to 1, how much of it the text has. */
  sharesIn(text: string): number[] {
    const present = new Set(this.#analyser.terms(text))
    const shareOf = (terms: readonly string[]): number => {
      const found = terms.filter((term) => present.has(term))
      return found.some((term) => !term.startsWith(BIGRAM_MARK)) ? 1 : found.length / terms.length
    }
    return this.#words.map((ways) => Math.max(...ways.map(shareOf)))
  }

  /** The share of the words that the text has. */
  coverageOf(text: string): number {
    return this.sharesIn(text).reduce((sum, share) => sum + share, 0) / (this.count || 1)
  }
}

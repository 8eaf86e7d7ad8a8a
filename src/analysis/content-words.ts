import { unique } from '../support/collections.js'
import { stripEnding } from './korean.js'
import { isStopWord, withoutQuestionEnding } from './stop-words.js'
import { fold } from './words.js'

/** The words that say what a text is about, without particles: 임금을 체불한 → 임금, 체불. */
export function contentWords(text: string): string[] {
  const words = fold(text).match(/[가-힣]+|[a-z]{2,}/g) ?? []
  return unique(
    words
      .filter((word) => !isStopWord(word))
      .map((word) => stripEnding(withoutQuestionEnding(word)))
      .filter((word) => word.length > 1),
  )
}

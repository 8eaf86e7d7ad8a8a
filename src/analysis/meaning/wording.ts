import { inflections } from '../inflection.js'
import { Phrases } from '../phrases.js'
import { fold } from '../words.js'
import { CONCEPTS } from './concepts.js'
import { remembering } from './remember.js'
import { segment, type Word } from './segment.js'

export interface Concept {
  readonly group: string
  readonly name: string
  /** The names of the members of its group that take it in. */
  readonly wider: readonly string[]
}

export interface Mention {
  readonly concept: Concept
  readonly start: number
  readonly end: number
}

/** A text, taken apart so that a question's words can be looked for in it. */
export interface Wording {
  readonly folded: string
  readonly words: readonly Word[]
  readonly mentions: readonly Mention[]
}

let phrases: Phrases<Concept> | undefined

function conceptPhrases(): Phrases<Concept> {
  const found = new Phrases<Concept>()
  for (const [group, lines] of Object.entries(CONCEPTS)) {
    for (const line of lines) {
      const [names = [], wider = []] = line.split(' < ').map((list) => list.split(', '))
      const concept = { group, name: names[0] as string, wider }
      for (const name of names) {
        const spellings = /[a-z]$/.test(name) ? [name, `${name}s`] : inflections(name)
        for (const spelling of spellings) found.add(spelling, concept)
      }
    }
  }
  return found
}

export const wordingOf = remembering((text): Wording => {
  // `1·2급` names two grades.
  const folded = fold(text.replace(/(?<!\d)(\d{1,2})[·ㆍ](?=\d{1,2}([가-힣]))/g, '$1$2 '))
  const words = segment(folded)
  return { folded, words, mentions: mentionsIn(folded, words) }
})

/** The longest names, so that 배우자 출산휴가 is no mention of 출산휴가. A name is whole words. */
function mentionsIn(folded: string, words: readonly Word[]): Mention[] {
  phrases ??= conceptPhrases()
  const isInsideWord = (at: number) =>
    words.some(({ start, end, entry }) => start < at && at < end && entry)
  const found = phrases
    .find(folded)
    .filter(({ start, end }) => {
      const isOneSyllable = end - start === 1
      const isSpaced = folded.slice(start, end).includes(' ')
      const startsRun = !/[가-힣]/.test(folded.charAt(start - 1))
      if (!startsRun && (isOneSyllable || isSpaced || isInsideWord(start))) return false
      return !((isOneSyllable || isSpaced) && isInsideWord(end))
    })
    .flatMap(({ start, end, values }) => values.map((concept) => ({ concept, start, end })))
  return found.filter(
    (inner) =>
      !found.some(
        ({ concept, start, end }) =>
          concept.group === inner.concept.group &&
          start <= inner.start &&
          end >= inner.end &&
          end - start > inner.end - inner.start,
      ),
  )
}

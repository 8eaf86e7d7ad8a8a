import { type Term, VERB_MARK } from '../terms.js'
import { NUMBER } from '../tokens.js'
import { withSynonyms } from './wording.js'
import { readingsOf, WORD_LENGTH_MAX } from './words.js'

const JOINED_WORDS_MAX = 5
const SPLIT_ROUNDS = 2

/** The words that an auxiliary, a particle or an ending can begin with when it is spaced off. */
const DEPENDENT =
  /^(?:수|있|없|하|해|합|한|할|했|되|돼|됩|될|된|괜찮|않|아니|못|싶|것|거|게|건|걸|겁|꺼|같|편이|계[시신세십]|때|땐|시|경우|위해|여부|예정|부터|까지|보다|마다|에|으로|[은는을를]$)/

/** Joins what is one word to the grammar, however it was spaced: 쓸 수 있나요, 퇴사 시. */
export function joinWords(tokens: readonly string[]): Term[] {
  const words: Term[] = []
  for (let at = 0; at < tokens.length; ) {
    const first = tokens[at] as string
    const afterNumber = isCount(tokens[at - 1] ?? '')
    let word: Term = { text: first, readings: readingsOf(first, afterNumber) }
    let length = 1
    let text = first
    for (let extra = 1; extra < JOINED_WORDS_MAX && !isCount(first); extra++) {
      const next = tokens[at + extra] ?? ''
      if (!DEPENDENT.test(next)) break
      text += next
      // The stem must stay within the first word, and a light verb is a word of its own.
      const readings = readingsOf(text, afterNumber).filter(({ stem, voice, modal }) =>
        stem.endsWith(VERB_MARK)
          ? stem.length - 1 <= first.length
          : stem.length < first.length || (stem === first && !voice && !modal),
      )
      if (readings.length === 0) continue
      word = { text, readings }
      length = extra + 1
    }
    words.push({ ...word, readings: withSynonyms(word.readings) })
    at += length
  }
  return words
}

function isCount(token: string): boolean {
  return token === '몇' || NUMBER.test(token)
}

/** Cuts each question's compounds where the other question has a space: 연차휴가, 연차 휴가. */
export function splitAlike(left: Term[], right: Term[]): [Term[], Term[]] {
  let sides: [Term[], Term[]] = [left, right]
  for (let round = 0; round < SPLIT_ROUNDS; round++) {
    const first = splitBy(sides[0], sides[1])
    sides = [first, splitBy(sides[1], first)]
  }
  return sides
}

function splitBy(words: readonly Term[], others: readonly Term[]): Term[] {
  const texts = new Set(others.map(({ text }) => text))
  const stems = new Set(
    others.flatMap(({ readings }) => readings.filter(({ weak }) => !weak).map(({ stem }) => stem)),
  )
  const isKnown = ({ readings }: Term) => readings.some(({ stem }) => stems.has(stem))
  const wordOf = (text: string): Term => ({ text, readings: withSynonyms(readingsOf(text)) })

  function split(word: Term): Term[] {
    const { text } = word
    if (isKnown(word) || text.length > WORD_LENGTH_MAX || !/[가-힣]/.test(text)) return [word]
    let fallback: [Term, Term] | undefined
    for (let at = 1; at < text.length; at++) {
      const head = wordOf(text.slice(0, at))
      if (!(texts.has(head.text) || (at > 1 && isKnown(head)))) continue
      const rest = wordOf(text.slice(at))
      if (isKnown(rest)) return [head, rest]
      if (!fallback || texts.has(head.text)) fallback = [head, rest]
    }
    return fallback ? [fallback[0], ...split(fallback[1])] : [word]
  }
  return words.flatMap(split)
}

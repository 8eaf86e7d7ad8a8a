import { isStopWord } from '../stop-words.js'
import type { Analyser } from '../types.js'
import type { Word } from './segment.js'
import { type Concept, type Wording, wordingOf } from './wording.js'

const WORDS_MAX = 48
const WEIGHTS = { name: 0.75, number: 0.4, slip: 0.15, conceptMin: 0.6 }
const MATCHES = {
  inCompound: 0.9,
  officialTerm: 0.85,
  wider: 0.7,
  narrower: 0.5,
  sameSyllables: 0.7,
}
/** A word that matches this well counts as present. */
export const PRESENT = 0.45

/** What only asks, and so is never in the answer. */
const ASKING =
  /^(?:몇.{0,3}|며칠.?|얼마.?|언제|어디.?|누[구가]|뭐+|뭔|무엇|무슨|어떻.?|어떡.?|어케|그럼|그러면|그렇.?|근데|그리고|그[거건게]|이[거건게]|알려|궁금|혹시|지금|제가|저희|many|much|long|often|whats?|then|also|get|need)$/
/** Before a noun, these make it another person's: 배우자 출산휴가, 인턴 식대. */
const NARROWING_GROUPS = ['relative', 'staff']

export interface SubjectWord extends Word {
  /** From 0 to 1: how much it matters that the evidence has it. */
  readonly weight: number
  readonly isNoun: boolean
  readonly concepts: readonly Concept[]
  /** What rules call it. */
  readonly officialTerms: readonly Wording[]
}

/** For each word of a subject, from 0 to 1, how well a text has it. */
export interface Matches {
  /** The word itself, or a known name for the same thing. */
  readonly same: readonly number[]
  /** The same, or a word of like meaning. */
  readonly alike: readonly number[]
}

/** What a question is about: its words, and how to recognise them in other wording. */
export class Subject {
  readonly words: readonly SubjectWord[]
  readonly wording: Wording
  readonly #likenesses = new Map<Word['key'], readonly number[]>()

  constructor(question: string, analyser: Pick<Analyser, 'officialTerms'>) {
    this.wording = wordingOf(question)
    const seen = new Set<Word['key']>()
    this.words = this.wording.words
      .filter((word) => !isStopWord(word.text) && !ASKING.test(word.text))
      .filter(({ key }) => !seen.has(key) && seen.add(key))
      .slice(-WORDS_MAX)
      .map((word) => describe(word, this.wording, analyser))
  }

  matchesIn(text: Wording): Matches {
    const same = this.words.map((word) => sameIn(word, text))
    const alike = [...same]
    for (const stated of text.words) {
      const likenesses = this.#likenessesTo(stated)
      for (let at = 0; at < alike.length; at++) {
        alike[at] = Math.max(alike[at] as number, likenesses[at] as number)
      }
    }
    // 이모 is much like 부모, which is just why one must not pass for the other.
    for (const [at, word] of this.words.entries()) {
      if (hasRivalIn(word, text)) same[at] = alike[at] = 0
    }
    return { same, alike }
  }

  /** The weighted share of the words that are matched. */
  coverage(
    matches: readonly number[],
    weights: readonly number[] = this.words.map(({ weight }) => weight),
  ): number {
    const total = weights.reduce((sum, weight) => sum + weight, 0)
    return weights.reduce((sum, weight, at) => sum + weight * (matches[at] ?? 0), 0) / (total || 1)
  }

  /** The other way round: the weighted share of a text's words that the question has. */
  shareOf(text: Wording): number {
    let [matched, total] = [0, 0]
    for (const stated of text.words) {
      if (/^제$|^\d+[조장]?$/.test(stated.text) || isStopWord(stated.text)) continue
      const weight = stated.entry?.weight ?? WEIGHTS.name
      const isNamed = stated.text.length > 1 && this.wording.folded.includes(stated.text)
      matched += weight * (isNamed ? 1 : Math.max(0, ...this.#likenessesTo(stated)))
      total += weight
    }
    return matched / (total || 1)
  }

  /** The words in whose place the text has another of their group: 부산 where it says 서울. */
  rivalledIn(text: Wording): SubjectWord[] {
    return this.words.filter((word) => hasRivalIn(word, text))
  }

  /** Whether the text has some noun of the question only as that of a person who was not asked about. */
  isNarrowedIn(text: Wording): boolean {
    const asked = new Set(this.wording.mentions.map(({ concept }) => concept.name))
    const others = text.mentions.filter(
      ({ concept }) => NARROWING_GROUPS.includes(concept.group) && !asked.has(concept.name),
    )
    if (others.length === 0) return false
    const isNarrowed = ({ start }: Word) =>
      others.some(({ end }) => end <= start && /^의? ?$/.test(text.folded.slice(end, start)))
    return this.words.some(({ key, isNoun }) => {
      const stated = text.words.filter((word) => word.key === key)
      return isNoun && stated.length > 0 && stated.every(isNarrowed)
    })
  }

  #likenessesTo(stated: Word): readonly number[] {
    const known = this.#likenesses.get(stated.key)
    if (known) return known
    const likenesses = this.words.map(({ key, entry }) => {
      if (key === stated.key) return 1
      return entry && stated.entry ? entry.likeness(stated.entry) : 0
    })
    this.#likenesses.set(stated.key, likenesses)
    return likenesses
  }
}

function describe(
  word: Word,
  { folded, mentions }: Wording,
  analyser: Pick<Analyser, 'officialTerms'>,
): SubjectWord {
  const { text, entry, start, end } = word
  const concepts = mentions
    .filter((mention) => mention.start < end && start < mention.end)
    .map(({ concept }) => concept)
  const isNumber = /^\d/.test(text)
  // An unknown word is most often a name, unless it is a stray syllable or ends like a verb.
  const isSlip = text.length === 1 || /[요까데서면고게지야임음됨줘죠]$/.test(text)
  const unknown = isNumber ? WEIGHTS.number : isSlip ? WEIGHTS.slip : WEIGHTS.name
  const weight = Math.max(entry?.weight ?? unknown, concepts.length > 0 ? WEIGHTS.conceptMin : 0)

  // An entry of the dictionary may be longer than the word, and may begin in the word before it.
  const from = folded.lastIndexOf(' ', start) + 1
  const written = /^\S+/.exec(folded.slice(from))?.[0] ?? ''
  const before = folded.slice(0, from).trimEnd().split(' ').at(-1) ?? ''
  const earlier = new Set(analyser.officialTerms(before))
  const isWhole = entry?.kind !== 'noun' || written.length - text.length < 2 || from === start
  const terms = new Set([
    ...analyser.officialTerms(text),
    ...(isWhole ? analyser.officialTerms(`${before} ${written}`) : []).filter(
      (term) => !earlier.has(term),
    ),
  ])
  const isNoun = entry ? entry.kind === 'noun' || entry.kind === 'english' : !isNumber && !isSlip
  return { ...word, weight, isNoun, concepts, officialTerms: Array.from(terms, wordingOf) }
}

function conceptMatch({ concepts }: SubjectWord, { mentions }: Wording): number {
  let best = 0
  for (const asked of concepts) {
    for (const { concept } of mentions) {
      if (concept === asked) return 1
      if (asked.wider.includes(concept.name)) best = Math.max(best, MATCHES.wider)
      if (concept.wider.includes(asked.name)) best = Math.max(best, MATCHES.narrower)
    }
  }
  return best
}

function hasRivalIn(word: SubjectWord, text: Wording): boolean {
  return word.concepts.some(
    (asked) =>
      text.mentions.some(({ concept }) => concept.group === asked.group) &&
      conceptMatch(
        { ...word, concepts: word.concepts.filter(({ group }) => group === asked.group) },
        text,
      ) === 0,
  )
}

function sameIn(word: SubjectWord, text: Wording): number {
  const has = (wanted: Word) => text.words.some(({ key }) => key === wanted.key)
  const byConcept = conceptMatch(word, text)
  if (byConcept > 0) return byConcept
  if (has(word)) return 1
  if (/^\d{3,}$/.test(word.text) && text.words.some((one) => one.text.endsWith(`-${word.text}`)))
    return 1
  const isKorean = /^[가-힣]{2,}$/.test(word.text)
  if (isKorean && text.folded.includes(word.text)) return MATCHES.inCompound
  const isStated = (term: Wording) =>
    text.folded.includes(term.folded) || (term.words.length > 0 && term.words.every(has))
  if (word.officialTerms.some(isStated)) return MATCHES.officialTerm
  if (!isKorean || word.text.length < 3) return 0
  const pairs = Array.from(word.text.slice(1), (_, at) => word.text.slice(at, at + 2))
  const found = pairs.filter((pair) => text.folded.includes(pair))
  return (MATCHES.sameSyllables * found.length) / pairs.length
}

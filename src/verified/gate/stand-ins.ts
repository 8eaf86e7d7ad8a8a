import { Subject } from '../../analysis/meaning/subject.js'
import { wordingOf } from '../../analysis/meaning/wording.js'
import type { Analyser } from '../../analysis/types.js'
import type { Term } from './terms.js'

/** How alike in the lexicon two words must be to stand in for each other. */
const ALIKE_MIN = 0.6
/** From here up, the dictionary knows them as names of one thing. */
const SAME_MIN = 0.8

/** Numbers, letters and signs, and words of direction. The lexicon puts each beside its opposite. */
const LITERAL =
  /\d|^[^가-힣]ʼ?$|^[a-z][가-힣]|^(?:above|below|over|under|before|after|more|less|inside|outside|min\w*|me|you|your)$/

interface PairContext {
  /** The asked and the verified question. */
  readonly texts: readonly [string, string]
  /** Left out for a yes-or-no question, which can turn on a fine difference. */
  readonly answer: string | undefined
  readonly analyser: Analyser
}

/** Whether each word that only one of two questions has is matched by one of like meaning. */
export function standIn(
  [added, dropped]: readonly [readonly Term[], readonly Term[]],
  { texts: [asked, verified], answer, analyser }: PairContext,
): boolean {
  if ([...added, ...dropped].some(({ text }) => LITERAL.test(text))) return false
  if (
    added.some((one) => dropped.some((other) => isDerived(one, other) || isDerived(other, one)))
  ) {
    return false
  }

  const scoresOf = (word: Term, text: string) => {
    const { same, alike } = new Subject(word.text, analyser).matchesIn(wordingOf(text))
    return { same: Math.min(...same), alike: Math.min(...alike), isEmpty: same.length === 0 }
  }
  const standsFor = (one: Term, other: Term) => {
    const { same, alike, isEmpty } = scoresOf(one, other.text)
    // 원화 and 엔화 are alike because they are two kinds of one thing.
    const areKin = /[가-힣]/.test(one.text) && stemOf(one).at(-1) === stemOf(other).at(-1)
    return !isEmpty && (same >= SAME_MIN || (answer !== undefined && !areKin && alike >= ALIKE_MIN))
  }
  const isPaired = (word: Term, others: readonly Term[]) =>
    others.some((other) => standsFor(word, other) || standsFor(other, word))
  const isInAnswer = (word: Term) => {
    const { same, isEmpty } = scoresOf(word, answer ?? '')
    return !isEmpty && same >= SAME_MIN
  }
  /** 휴가 in 연차휴가 says nothing that 연차 does not. */
  const isPartOfName = ({ text }: Term, own: string, other: string) => {
    const named = wordingOf(other).mentions.map(({ concept }) => concept)
    const { folded, mentions } = wordingOf(own)
    return mentions.some(({ concept, start, end }) => {
      const name = folded.slice(start, end)
      return (
        answer !== undefined &&
        named.includes(concept) &&
        name.length > 2 &&
        text.startsWith(name.slice(-2))
      )
    })
  }
  return (
    added.every(
      (word) => isPaired(word, dropped) || isInAnswer(word) || isPartOfName(word, asked, verified),
    ) && dropped.every((word) => isPaired(word, added) || isPartOfName(word, verified, asked))
  )
}

function stemOf({ readings, text }: Term): string {
  const stems = readings.filter(({ weak }) => !weak).map(({ stem }) => stem)
  return stems.reduce(
    (best, stem) => (stem.length > 1 && stem.length < best.length ? stem : best),
    text,
  )
}

/** 비정규직, 재발급 and 대회의실 are not their last part, nor 가족돌봄휴직 가족돌봄휴가. */
function isDerived(longer: Term, shorter: Term): boolean {
  const [whole, part] = [stemOf(longer), stemOf(shorter)]
  const isVariant = /^[가-힣]{5}/.test(whole) && whole.slice(0, 4) === part.slice(0, 4)
  return isVariant || whole.indexOf(part) > 0 || (/[a-z]ed$/.test(whole) && whole.startsWith(part))
}

import { stemmer } from 'stemmer'

/** A word of a sentence, and whether the sentence denies it. */
export interface WordPolarity {
  readonly word: string
  readonly stem: string
  readonly denied: boolean
  /** Whether the sentence asserts or denies it, and does not just mention it. */
  readonly asserted: boolean
}

/** Words that add only grammar to the word before them. */
const AUXILIARY =
  /^(?:수[는가도]?$|있|없|않|아니|아닙|아님|안$|안[되됩돼]|못|[하되]지$|[할될]$|[한된]다|[합됩]니다|[해돼]요|해도|해야|하여야|해서는|하여서는|가능|불가|금지|제외|허용|필요[가는]?$)/
const DENIAL = /^(?:없|않|아니|아닙|아님|안$|안[되됩돼]|못|불가|금지|제외)/
const ATTACHED_DENIAL = /(?<=[가-힣])(?=수[있없]|불가|금지|않|없[다습어음])|(?<=수)(?=[있없])/g
const ENDS_CLAUSE = /(?:다|요|[하되이으]며|지만|[하되없있않]고|으나|가능|불가|금지|[함됨음])$/

const ENGLISH_DENIAL = /^(?:not|no|never|cannot|neither|nor)$/
const ENGLISH_AUXILIARY =
  /^(?:is|are|be|been|do|does|can|may|must|shall|will|should|have|has|to|a|an|the|any|allowed|permitted|able)$/

export function polaritiesOf(sentence: string): WordPolarity[] {
  return /[가-힣]/.test(sentence) ? koreanClaims(sentence) : englishClaims(sentence)
}

function koreanClaims(sentence: string): WordPolarity[] {
  const words = sentence.replace(ATTACHED_DENIAL, ' ').match(/[가-힣]+/g) ?? []
  const claims: WordPolarity[] = []
  let deniesNext = false
  for (const [at, word] of words.entries()) {
    const previous = claims.at(-1)
    if (/^[안못]$/.test(word) && !AUXILIARY.test(words[at + 1] ?? '')) deniesNext = true
    else if (previous && AUXILIARY.test(word)) {
      const denied = previous.denied !== DENIAL.test(word)
      claims[claims.length - 1] = { ...previous, denied, asserted: ENDS_CLAUSE.test(word) }
    } else {
      claims.push({
        word,
        stem: koreanStem(word),
        denied: deniesNext,
        asserted: ENDS_CLAUSE.test(word),
      })
      deniesNext = false
    }
  }
  return claims
}

/** 지급합니다 and 지급하지 share two syllables; 냅니다 and 내지 only a part of one. */
function koreanStem(word: string): string {
  if (/^(?:[쓸써씁]|쓰[지는면]|쓴다)/.test(word)) return '사용'
  if (/^(?:[줄줘줍받]|주지|준다)/.test(word)) return '지급'
  if (/^.[하한할함합해했]/.test(word)) return `${word.charAt(0)}하`
  const isShort = /^.(?:[을는지]|습니다|니다|는다|다)?$/.test(word)
  return isShort ? word.normalize('NFD').slice(0, 2) : word.slice(0, 2)
}

function englishClaims(sentence: string): WordPolarity[] {
  const text = sentence.toLowerCase().replace(/\bcan['’]t|\bwon['’]t|n['’]t\b/g, ' not')
  return text.split(/[,;]|\b(?:but|and|if|unless|when)\b/).flatMap((clause) => {
    const words = clause.match(/[a-z]+/g) ?? []
    const claims: WordPolarity[] = []
    const forbids = /\b(?:prohibited|forbidden|not (?:allowed|permitted))\b(?! to)/.test(clause)
    let denied = false
    let asserted = false
    for (const word of words) {
      if (ENGLISH_DENIAL.test(word)) denied = asserted = true
      else if (ENGLISH_AUXILIARY.test(word)) asserted ||= !/^(?:a|an|the|any|to)$/.test(word)
      else {
        claims.push({ word, stem: stemmer(word), denied: denied || forbids, asserted })
        denied = asserted = false
      }
    }
    // With no auxiliary to point at the verb, it may be any of the words.
    const isPlain = claims.every((claim) => !claim.asserted)
    return isPlain ? claims.map((claim) => ({ ...claim, asserted: true })) : claims
  })
}

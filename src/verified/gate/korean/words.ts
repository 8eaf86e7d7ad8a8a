import { type Grammar, VERB_MARK, type WordReading } from '../terms.js'
import type { Suffix } from './suffixes.js'
import { auxiliariesOf, endingsOf, lightVerbsOf, particlesOf } from './suffixes.js'

const CACHED_WORDS_MAX = 20_000
/** A longer run of letters is compared as it stands. */
export const WORD_LENGTH_MAX = 40
const nfd = (text: string) => text.normalize('NFD')
const nfc = (text: string) => text.normalize('NFC')

/** Verbs so common that a short ending is enough to know them by. */
const COMMON_VERBS = new Set(
  '없 받 쓰 내 가 오 주 보내 크 길 많 적 좋 나오 걸리 생기 남 쉬 켜 끄 타 나가 들어가 넘어가 아프 바꾸 지우 읽 찾 빌리 옮기 늦 넘 높 낮 작 짧 싸 비싸 빠르 이르 덥 춥 맑 밝 어둡 낫 괜찮 보 듣 먹 살 사 만나 떠나 열 닫 알 들 맞 끝나 다니 올리'.split(
    ' ',
  ),
)

/** A stem's last vowel, from what it became with 어. */
const UNMERGED = new Map(
  ['여이여', '와오', '워우', '왜외', '어으어', '아으아', '애애'].map((row) => {
    const [merged = '', ...plain] = [...row].map((syllable) => nfd(syllable).charAt(1))
    return [merged, plain]
  }),
)
const FINAL_CONSONANT = /[\u11a8-\u11c2]$/
const FINAL_VOWEL = /[\u1161-\u1175]$/
const AFTER_CONSONANT = new RegExp(nfd('^(?:이|은|을|과)'))
const AFTER_VOWEL = new RegExp(nfd('^(?:가|는|를|와|랑|나|란|야|예요|죠|요)$'))
const TENSE_OR_PARTICLE = new RegExp(nfd('^(?:은|을)$'))
const VERB_END = /[받넣읽찾않있없얻잃갚맡늦잡먹닫쌓깎넘많좋높맺뽑]$|^[남적입접묻신벗작]$/

const cache = new Map<string, readonly WordReading[]>()

/**
 * Every way to take a word as a stem and grammar. The stem of a
 * light verb alone (하나요, 가능한가요) is empty. After a number, 일 or 조 is a sure stem.
 */
export function readingsOf(word: string, afterNumber = false): readonly WordReading[] {
  if (word.length > WORD_LENGTH_MAX) return [{ stem: word }]
  const key = afterNumber ? ` ${word}` : word
  const cached = cache.get(key)
  if (cached) return cached

  const letters = nfd(word)
  const found: WordReading[] = [{ stem: word }]
  addNouns(letters, afterNumber, found)
  for (const ending of endingsOf(letters)) {
    for (const base of basesOf(letters, ending)) {
      addVerbs(base, ending.grammar, ending.weak, afterNumber, found)
    }
  }
  if (cache.size >= CACHED_WORDS_MAX) cache.clear()
  cache.set(key, found)
  return found
}

function addNouns(letters: string, afterNumber: boolean, found: WordReading[]): void {
  const add = (stem: string, grammar: Grammar) => {
    found.push({ stem, ...grammar })
    if (stem.length > 2 && /[들님씨]$/.test(stem))
      found.push({ stem: stem.slice(0, -1), ...grammar })
  }
  if (/..[들님씨]$/.test(nfc(letters))) add(nfc(letters).slice(0, -1), {})
  for (const { letters: tail, joint, grammar, weak } of particlesOf(letters)) {
    const particle = nfd(joint) + tail
    const base = letters.slice(0, -particle.length)
    if (!(base || grammar.modal) || !letters.endsWith(particle)) continue
    if (AFTER_CONSONANT.test(particle) && FINAL_VOWEL.test(base)) continue
    if (AFTER_VOWEL.test(particle) && FINAL_CONSONANT.test(base)) continue
    const stem = nfc(base)
    // 휴가, 경로 and 한도 are whole words.
    const isShort = /^[가-힣]$/.test(stem) && !afterNumber && stem !== '뭐'
    // 받은 and 받을 are one verb in two tenses, not one noun with two particles.
    const mayBeVerb = TENSE_OR_PARTICLE.test(particle) && VERB_END.test(stem)
    if (!(weak && isShort) && !mayBeVerb) add(stem, grammar)
  }
}

function addVerbs(
  base: string,
  grammar: Grammar,
  weak: boolean,
  afterNumber: boolean,
  found: WordReading[],
): void {
  const verb = nfc(base)
  found.push({ stem: verb + VERB_MARK, ...grammar, weak: weak && !COMMON_VERBS.has(verb) })

  for (const light of lightVerbsOf(base)) {
    const stem = nfc(base.slice(0, -light.letters.length))
    // 대리인 and 지급일 are not forms of 대리 and 지급, nor 제한 of 제.
    const isCopula = light.grammar.voice === 'be'
    if (weak && isCopula && grammar.link !== 'if' && (grammar.link !== 'main' || !stem)) continue
    if (weak && stem.length === 1 && !afterNumber && !/^[일뭐]$/.test(stem)) continue
    found.push({ stem, ...grammar, ...light.grammar })
  }
  for (const auxiliary of auxiliariesOf(base)) {
    // Each is counted once, so a doubled one (하지 않지 않다) stays in the stem.
    if (Object.keys(auxiliary.grammar).some((key) => key in grammar)) continue
    for (const inner of basesOf(base, auxiliary)) {
      addVerbs(inner, { ...grammar, ...auxiliary.grammar }, false, afterNumber, found)
    }
  }
}

/** What may be left of a word without the suffix. */
function basesOf(word: string, { letters, joint }: Suffix): string[] {
  const rest = word.slice(0, word.length - letters.length)
  if (!rest) return []
  if (joint === '') return [rest]
  if (joint === '으') {
    if (rest.endsWith(nfd('으')) && FINAL_CONSONANT.test(rest.slice(0, -2))) {
      return [rest.slice(0, -2)]
    }
    return /[\u1161-\u1175\u11af]$/.test(rest) ? [rest] : []
  }
  const last = nfc(rest.slice(-2))
  if (last === '하') return []
  if (last === '해') return [rest.slice(0, -2) + nfd('하')]
  const merged = (UNMERGED.get(rest.slice(-1)) ?? []).map((vowel) => rest.slice(0, -1) + vowel)
  const isApart = rest.length > 2 && (/[어아]/.test(last) || rest.endsWith(nfd('하여')))
  if (isApart) return [rest.slice(0, -2)]
  // Where merging leaves no trace, any noun would pass: 연차도 되나요 is not 연차다.
  const isTraceless = /[\u1161\u1162\u1165]$/.test(rest)
  return isTraceless ? merged.filter((stem) => COMMON_VERBS.has(nfc(stem))) : merged
}

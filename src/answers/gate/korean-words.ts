import type { Suffix } from './korean-suffixes.js'
import { auxiliariesOf, endingsOf, lightVerbsOf, particlesOf } from './korean-suffixes.js'
import type { Grammar, Reading } from './terms.js'

const CACHED_WORDS_MAX = 20_000
const WORD_LENGTH_MAX = 40
const nfd = (text: string) => text.normalize('NFD')
const nfc = (text: string) => text.normalize('NFC')

/** Verbs so common that a short ending is enough to know them by. */
const COMMON_VERBS = new Set(
  '없 받 쓰 내 가 오 주 보내 크 길 많 적 좋 나오 걸리 생기 남 쉬'.split(' '),
)

/** The only words that may stand for one another. */
const SYNONYMS: Readonly<Record<string, readonly Reading[]>> = {
  쓰다: [{ stem: '사용', voice: 'do' }],
  내다: [
    { stem: '제출', voice: 'do' },
    { stem: '납부', voice: 'do' },
  ],
  주다: [{ stem: '지급', voice: 'do' }],
  나오다: [{ stem: '지급', voice: 'become' }],
  바꾸다: [{ stem: '변경', voice: 'do' }],
  이용: [{ stem: '사용' }],
  월급: [{ stem: '급여' }],
  이메일: [{ stem: '메일' }],
  비번: [{ stem: '비밀번호' }],
}

/** A stem's last vowel, from what it became with 어. */
const UNMERGED = new Map(
  ['여이', '와오', '워우', '왜외', '어으어', '아으아', '애애'].map((row) => {
    const [merged = '', ...plain] = [...row].map((syllable) => nfd(syllable).charAt(1))
    return [merged, plain]
  }),
)
const FINAL_CONSONANT = /[\u11a8-\u11c2]$/
const FINAL_VOWEL = /[\u1161-\u1175]$/
const AFTER_CONSONANT = new RegExp(nfd('^(?:이|은|을|과)'))
const AFTER_VOWEL = new RegExp(nfd('^(?:가|는|를|와|랑|나|란|야|예요|죠|요)$'))

const cache = new Map<string, readonly Reading[]>()

/**
 * Every way to take a word as a stem and grammar. A verb's stem ends in 다, and the stem of a
 * light verb alone (하나요, 가능한가요) is empty. After a number, 일 or 조 is a sure stem.
 */
export function readingsOf(word: string, afterNumber = false): readonly Reading[] {
  if (word.length > WORD_LENGTH_MAX) return [{ stem: word }]
  const key = afterNumber ? ` ${word}` : word
  const cached = cache.get(key)
  if (cached) return cached

  const letters = nfd(word)
  const found: Reading[] = [{ stem: word }]
  addNouns(letters, afterNumber, found)
  for (const ending of endingsOf(letters)) {
    for (const base of basesOf(letters, ending)) {
      addVerbs(base, ending.grammar, ending.weak, afterNumber, found)
    }
  }
  const readings = found.flatMap((reading) => [
    reading,
    ...(Object.hasOwn(SYNONYMS, reading.stem) ? (SYNONYMS[reading.stem] ?? []) : []).map(
      (synonym) => ({ ...reading, ...synonym }),
    ),
  ])
  if (cache.size >= CACHED_WORDS_MAX) cache.clear()
  cache.set(key, readings)
  return readings
}

function addNouns(letters: string, afterNumber: boolean, found: Reading[]): void {
  const add = (stem: string, grammar: Grammar) => {
    found.push({ stem, ...grammar })
    if (stem.length > 2 && /[들님]$/.test(stem)) found.push({ stem: stem.slice(0, -1), ...grammar })
  }
  if (/..[들님]$/.test(nfc(letters))) add(nfc(letters).slice(0, -1), {})
  for (const { letters: tail, joint, grammar, weak } of particlesOf(letters)) {
    const particle = nfd(joint) + tail
    const base = letters.slice(0, -particle.length)
    if (!base || !letters.endsWith(particle)) continue
    if (AFTER_CONSONANT.test(particle) && FINAL_VOWEL.test(base)) continue
    if (AFTER_VOWEL.test(particle) && FINAL_CONSONANT.test(base)) continue
    const stem = nfc(base)
    // 휴가, 경로 and 한도 are whole words.
    if (!weak || afterNumber || !/^[가-힣]$/.test(stem)) add(stem, grammar)
  }
}

function addVerbs(
  base: string,
  grammar: Grammar,
  weak: boolean,
  afterNumber: boolean,
  found: Reading[],
): void {
  const verb = nfc(base)
  found.push({ stem: `${verb}다`, ...grammar, weak: weak && !COMMON_VERBS.has(verb) })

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
  return isApart ? [rest.slice(0, -2)] : merged
}

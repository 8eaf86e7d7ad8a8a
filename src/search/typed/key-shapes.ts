// Cheap tests of whether a word may have been typed in the wrong keyboard mode. Nearly every query
// fails them, and then nothing more is loaded or looked up.
import { ENGLISH_WORDS } from './english-words.js'

/** Letters and digits, with what joins the parts of a code, an address or a contraction. */
export const WORD = /[\p{L}\p{N}]+(?:[-_./:@][\p{L}\p{N}]+)*(?:['’](?:[stdm]|re|ve|ll)\b)?/gu
export const WORD_LENGTH_MAX = 80

const CONSONANT = '[rRseEfaqQtTdwWczxvg]'
const VOWEL = '(?:h[kol]|n[jpl]|ml|[koiOjpuPhynbml])'
const SYLLABLES = new RegExp(`^(?:${CONSONANT}${VOWEL}${CONSONANT}{0,2})+$`)

/** The ways in which a run of Latin letters may be the keys of Hangul syllables, likeliest first. */
export function hangulKeysOf(letters: string): string[] {
  // With Caps Lock on, every key arrives as a capital. Shorter runs are acronyms.
  if (/^[A-Z]+$/.test(letters)) return letters.length < 5 ? [] : hangulKeysOf(letters.toLowerCase())
  // A phone makes the first letter a capital, which would turn 가족 into 까족.
  const uncapitalised = letters.charAt(0).toLowerCase() + letters.slice(1)
  return [...new Set([letters, uncapitalised])].filter((keys) => SYLLABLES.test(keys))
}

/** Whether a word has a consonant or a vowel that is in no syllable, other than ㅋㅋ, ㅠㅠ or ㅇㅇ. */
export function hasStrayLetters(word: string): boolean {
  const bare = word.replace(/^(?:[ㅋㅎ]+|[ㅠㅜㅡ]{2,}|([ㄱ-ㅎ])\1+)$|[ㅋㅎ]{2,}$|[ㅠㅜ]{2,}$/, '')
  return /[ㄱ-ㅣ]/.test(bare)
}

export function mayBeInWrongMode(text: string): boolean {
  const looksKorean = (letters: string): boolean =>
    letters.length <= WORD_LENGTH_MAX &&
    !ENGLISH_WORDS.has(letters.toLowerCase()) &&
    hangulKeysOf(letters).length > 0
  return (
    (text.match(/[A-Za-z]+/g) ?? []).some(looksKorean) ||
    (text.match(/[가-힣ㄱ-ㅣ]+/g) ?? []).some(hasStrayLetters)
  )
}

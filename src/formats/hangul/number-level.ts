import type { NumberLevel, NumberStyle } from '../structure/numbering.js'

/** In the order of HWP's codes, under the names of HWPX. */
const STYLES: readonly (readonly [string, NumberStyle])[] = [
  ['DIGIT', 'decimal'],
  ['CIRCLED_DIGIT', 'circled'],
  ['ROMAN_CAPITAL', 'upperRoman'],
  ['ROMAN_SMALL', 'lowerRoman'],
  ['LATIN_CAPITAL', 'upperLetter'],
  ['LATIN_SMALL', 'lowerLetter'],
  ['CIRCLED_LATIN_CAPITAL', 'circledLetter'],
  ['CIRCLED_LATIN_SMALL', 'circledLetter'],
  ['HANGUL_SYLLABLE', 'syllable'],
  ['CIRCLED_HANGUL_SYLLABLE', 'circledSyllable'],
  ['HANGUL_JAMO', 'consonant'],
  ['CIRCLED_HANGUL_JAMO', 'circledConsonant'],
  ['HANGUL_PHONETIC', 'korean'],
  ['IDEOGRAPH', 'hanja'],
]

/** In `pattern`, `^2` is the second level's number, and `^n` every number down to this level. */
export function numberLevel(
  pattern: string,
  format: number | string,
  start: number,
  depth: number,
): NumberLevel {
  const name = String(format).replaceAll('_', '').toUpperCase()
  const found = STYLES.find(
    ([known], code) => code === format || known.replaceAll('_', '') === name,
  )
  const path = Array.from({ length: depth + 1 }, (_, at) => `%${at + 1}`).join('.')
  return {
    pattern: pattern
      .replaceAll('^n', path)
      .replaceAll('^N', `${path}.`)
      .replace(/\^(?=\d)/g, '%'),
    style: found?.[1] ?? 'decimal',
    start: Math.max(1, start),
  }
}

// What the same keys give in the other mode of the standard Korean (2-set) keyboard.
import { TextDecoder } from '@exodus/bytes/encoding.js'
import { convertHangulToQwerty, convertQwertyToHangul } from 'es-hangul'

/** The 2,350 syllables of KS X 1001, which are all that ordinary Korean needs. */
const COMMON_SYLLABLES = new Set(new TextDecoder('euc-kr').decode(commonSyllableBytes()))

function commonSyllableBytes(): Uint8Array {
  const bytes: number[] = []
  for (let lead = 0xb0; lead <= 0xc8; lead++) {
    for (let trail = 0xa1; trail <= 0xfe; trail++) bytes.push(lead, trail)
  }
  return Uint8Array.from(bytes)
}

export function isCommonHangul(text: string): boolean {
  return [...text].every((syllable) => COMMON_SYLLABLES.has(syllable))
}

/** dusck → 연차. Undefined unless every key goes into a common syllable. */
export function asHangul(keys: string): string | undefined {
  try {
    const hangul = convertQwertyToHangul(keys)
    return isCommonHangul(hangul) ? hangul : undefined
  } catch {
    // The library throws on some runs of vowels, such as the `ho` of `hotel`.
    return undefined
  }
}

/** 페ㅜ → vpn. */
export function asLatin(hangul: string): string {
  return convertHangulToQwerty(hangul).toLowerCase()
}

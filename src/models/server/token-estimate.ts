const SPECIAL_TOKENS = 2

/**
 * The longest start of `text` that should fit in `tokensMax` tokens of an unknown tokenizer.
 * It errs on the safe side of multilingual vocabularies: three Latin letters a token, and one
 * token for each digit, sign, line break or Hangul syllable.
 */
export function cutToEstimatedTokens(text: string, tokensMax: number): string {
  let thirdsLeft = (tokensMax - SPECIAL_TOKENS) * 3
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at)
    const isLetter = (code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a
    thirdsLeft -= isLetter || code === 0x20 ? 1 : 3
    if (thirdsLeft < 0) return text.slice(0, at).toWellFormed()
  }
  return text
}

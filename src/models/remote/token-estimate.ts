const SPECIAL_TOKENS = 2

/**
 * The longest start of `text` that should fit in `tokensMax` tokens of an unknown tokenizer.
 * It errs on the safe side of multilingual vocabularies: three Latin letters a token, and one
 * token for each digit, sign, line break or Hangul syllable.
 */
export function cutToEstimatedTokens(text: string, tokensMax: number): string {
  let thirdsLeft = (tokensMax - SPECIAL_TOKENS) * 3
  for (let at = 0; at < text.length; at++) {
    thirdsLeft -= thirdsOf(text.charCodeAt(at))
    if (thirdsLeft < 0) return text.slice(0, at).toWellFormed()
  }
  return text
}

export function estimateTokens(text: string): number {
  let thirds = 0
  for (let at = 0; at < text.length; at++) thirds += thirdsOf(text.charCodeAt(at))
  return Math.ceil(thirds / 3)
}

function thirdsOf(code: number): number {
  const isLetter = (code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a
  return isLetter || code === 0x20 ? 1 : 3
}

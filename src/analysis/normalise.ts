const FULL_WIDTH = /[\uff01-\uff5e]/g
const FULL_WIDTH_OFFSET = 0xfee0
const INVISIBLE = /[\p{Cf}\0]/gu
const CLOSING = ' ?!.…。'

/** Folds what a keyboard decides. NFKC would also turn `①` into `1` and `m²` into `m2`. */
export function foldTyping(text: string): string {
  return text
    .replace(INVISIBLE, '')
    .normalize('NFC')
    .replace(FULL_WIDTH, (wide) => String.fromCharCode(wide.charCodeAt(0) - FULL_WIDTH_OFFSET))
    .replace(/[‘’]/g, "'")
    .replace(/[∼〜]/g, '~')
    .replace(/\s+/g, ' ')
    .trim()
}

/** Two questions with the same result are the same question, with no model or guard to ask. */
export function normaliseQuestion(text: string): string {
  const folded = foldTyping(text).toLowerCase()
  let end = folded.length
  while (end > 0 && CLOSING.includes(folded.charAt(end - 1))) end--
  return folded.slice(0, end)
}

/**
 * Errs high, since the server's tokenizer is unknown. A chat model often spends over a token on a
 * Hangul syllable, so the embedders' `estimateTokens` would overfill its window.
 */
export function promptTokensOf(text: string): number {
  let tokens = 0
  for (const character of text) {
    if (character > '\x7f') tokens += 1.5
    else tokens += /[a-z ]/i.test(character) ? 0.3 : 1
  }
  return Math.ceil(tokens) + 1
}

export function section(name: string, body: string): string {
  return `<${name}>\n${body}\n</${name}>`
}

/** Without angle brackets or our square ones, text can write no section, chat token or citation. */
export function inert(text: string): string {
  return text
    .replace(/[<＜﹤]/g, '‹')
    .replace(/[>＞﹥]/g, '›')
    .replace(/[[［]/g, '⟦')
    .replace(/[\]］]/g, '⟧')
}

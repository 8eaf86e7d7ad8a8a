/**
 * CommonMark's emphasis fails both ways here: it leaves the stars of `**"연차"**는`, and it turns
 * `2*3*4` into 234 and `홍*동, 김*수` into other names. A single mark opens only before a word.
 */
const STRONG = /(?<!\*)\*\*(?![\s*,)])((?:[^*]|\*(?!\*)){1,2000}?)(?<!\s)\*\*(?!\*)/g
const EMPHASIS = /(?<![\p{L}\p{N}*)])(\*{3}|\*)(?![\s*])([^*]{1,2000})(?<!\s)\1(?!\*(?!\*))/gu
const EMPHASIS_OPENING_STRONG = /(?<!\*)\*{3}(?![\s*])([^*]{1,2000})(?<!\s)\*(?!\*)/g
const UNDERSCORES = /(?<![\p{L}\p{N}_])(_{1,3})(?![\s_])([^_]{1,2000})(?<!\s)\1(?![A-Za-z\d_])/gu

/** Unicode reserves these noncharacters for a program's internal use. */
const LITERAL_STAR = '\uFDD0'
const LITERAL_UNDERSCORE = '\uFDD1'

/** Hides the marks of code or an escape from `withoutEmphasis`, which restores them. */
export function asLiteral(text: string): string {
  return text.replaceAll('*', LITERAL_STAR).replaceAll('_', LITERAL_UNDERSCORE)
}

export function withoutEmphasis(text: string): string {
  return text
    .replace(EMPHASIS_OPENING_STRONG, '**$1')
    .replace(EMPHASIS, '$2')
    .replace(STRONG, '$1')
    .replace(UNDERSCORES, '$2')
    .replaceAll(LITERAL_STAR, '*')
    .replaceAll(LITERAL_UNDERSCORE, '_')
}

export const NUMBER = /(?:(?<![\p{L}\d])[-.])?\d+(?:[.,:/~-]\d+)*/u

/** Numbers, runs of letters, and each symbol that can carry meaning. */
const TOKEN = new RegExp(`${NUMBER.source}|[\\p{L}\\p{M}]+|[^\\s.,?!;:'"“”()[\\]…。·ㆍ]`, 'gu')

export function tokensOf(text: string): string[] {
  const plain = text
    .replace(/(?<=\d),(?=\d{3}(?!\d))/g, '')
    .replace(/(?<=\d) ?~ ?(?=\d)/g, '~')
    .replace(/(?<=[a-z]{2})-(?=[a-z]{2})/g, ' ')
  return plain.match(TOKEN) ?? []
}

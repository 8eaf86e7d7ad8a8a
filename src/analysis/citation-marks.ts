const CITATIONS = /\[(\d{1,3}(?:\s?[,–-]\s?\d{1,3}){0,20})\]/g

/** The passages that a sentence cites, once each: `[1][2]`, `[1, 2]` and `[1-3]` all count. */
export function citedNumbers(sentence: string): number[] {
  const cited = new Set<number>()
  for (const [, list = ''] of sentence.matchAll(CITATIONS)) {
    for (const range of list.split(',')) {
      const ends = range.split(/[–-]/).map(Number)
      for (let number = Math.min(...ends); number <= Math.max(...ends); number++) cited.add(number)
    }
  }
  return [...cited]
}

export function withoutCitations(text: string): string {
  return text.replace(CITATIONS, '')
}

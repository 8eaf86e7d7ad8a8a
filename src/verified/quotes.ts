const ELLIPSIS = /…+|\.{3,}/
/** What differs between a document's text and words copied from its file or retyped. */
const SIGNIFICANT = /[^\s\p{Cf}*_`#|\\"'“”‘’]/gu
const ALIKE: Readonly<Record<string, string>> = {
  ㆍ: '·',
  '・': '·',
  '∼': '~',
  '～': '~',
  '–': '-',
}

export interface QuoteRange {
  readonly start: number
  readonly end: number
}

function squeeze(text: string): { squeezed: string; offsets: number[] } {
  const units: string[] = []
  const offsets: number[] = []
  for (const { 0: character, index } of text.matchAll(SIGNIFICANT)) {
    const folded = ALIKE[character] ?? character.toLowerCase()
    units.push(folded.length === character.length ? folded : character)
    for (let unit = 0; unit < character.length; unit++) offsets.push(index + unit)
  }
  return { squeezed: units.join(''), offsets }
}

/** Finds quotes in one text, whatever their spacing, letter case, quotation marks and emphasis. */
export class QuoteFinder {
  readonly #squeezed: string
  readonly #offsets: Uint32Array

  constructor(text: string) {
    const { squeezed, offsets } = squeeze(text)
    this.#squeezed = squeezed
    this.#offsets = Uint32Array.from(offsets)
  }

  /** The first `limit` occurrences. A quote may leave words out with an ellipsis. */
  find(quote: string, limit: number): QuoteRange[] {
    const whole = this.#occurrences([squeeze(quote).squeezed], limit)
    if (whole.length > 0) return whole
    const parts = quote.split(ELLIPSIS).map((part) => squeeze(part).squeezed)
    return this.#occurrences(parts.filter(Boolean), limit)
  }

  #occurrences([first, ...rest]: readonly string[], limit: number): QuoteRange[] {
    const text = this.#squeezed
    const spans: QuoteRange[] = []
    for (let from = 0; first && spans.length < limit; ) {
      let start = text.indexOf(first, from)
      if (start < 0) break
      from = start + first.length
      for (const [at, part] of rest.entries()) {
        const found = text.indexOf(part, from)
        if (found < 0) return spans
        if (at === 0) start = text.lastIndexOf(first, found - first.length)
        from = found + part.length
      }
      spans.push({ start: this.#offsets[start] ?? 0, end: (this.#offsets[from - 1] ?? 0) + 1 })
    }
    return spans
  }
}

interface Node<T> {
  readonly next: Map<number, Node<T>>
  readonly values: T[]
}

export interface PhraseMatch<T> {
  readonly start: number
  readonly end: number
  readonly values: readonly T[]
}

const SPACE = 0x20

function isAlphanumeric(code: number): boolean {
  return (code >= 0x61 && code <= 0x7a) || (code >= 0x30 && code <= 0x39)
}

function splitsLatinWord(text: string, at: number): boolean {
  return isAlphanumeric(text.charCodeAt(at - 1)) && isAlphanumeric(text.charCodeAt(at))
}

/** Finds many phrases in folded text in one pass. Korean spacing varies, so spaces are ignored. */
export class Phrases<T> {
  readonly #root: Node<T> = { next: new Map(), values: [] }

  add(phrase: string, value: T): void {
    let node = this.#root
    for (let at = 0; at < phrase.length; at++) {
      const code = phrase.charCodeAt(at)
      if (code === SPACE) continue
      const child = node.next.get(code) ?? { next: new Map(), values: [] }
      node.next.set(code, child)
      node = child
    }
    if (!node.values.includes(value)) node.values.push(value)
  }

  /** Every occurrence that splits no Latin word, by start and then by length. */
  find(text: string): PhraseMatch<T>[] {
    const matches: PhraseMatch<T>[] = []
    if (this.#root.next.size === 0) return matches
    for (let start = 0; start < text.length; start++) {
      let node = this.#root.next.get(text.charCodeAt(start))
      if (!node || splitsLatinWord(text, start)) continue
      for (let end = start + 1; node; end++) {
        if (node.values.length > 0 && !splitsLatinWord(text, end)) {
          matches.push({ start, end, values: node.values })
        }
        if (text.charCodeAt(end) === SPACE) end++
        node = node.next.get(text.charCodeAt(end))
      }
    }
    return matches
  }
}

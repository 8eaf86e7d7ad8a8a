const SKETCH_WORDS = 64
/** Half of a surrogate pair counts as a letter. */
const LETTER = /[\p{L}\p{N}\p{Cs}]/u

/** By character code: 1 for a letter or digit, -1 for anything else, 0 if not met yet. */
const kinds = new Int8Array(2 ** 16)

function isLetter(code: number): boolean {
  kinds[code] ||= LETTER.test(String.fromCharCode(code)) ? 1 : -1
  return kinds[code] === 1
}

/** A text's runs of three letters or digits, whatever their case and whatever stands between them. */
export class Trigrams {
  readonly #letters: number[] = []
  /** A bit for each trigram, which others may share. */
  readonly #sketch = new Int32Array(SKETCH_WORDS)
  #set: Set<string> | undefined

  constructor(text: string) {
    const lower = text.toLowerCase()
    let [first, second] = [0, 0]
    for (let at = 0; at < lower.length; at++) {
      const third = lower.charCodeAt(at)
      if (!isLetter(third)) continue
      if (this.#letters.push(third) >= 3) {
        const hash = Math.imul((first << 16) ^ (second << 8) ^ third, 0x9e3779b1) >>> 16
        const word = (hash >>> 5) % SKETCH_WORDS
        this.#sketch[word] = (this.#sketch[word] as number) | (1 << hash)
      }
      first = second
      second = third
    }
  }

  /** Whether at least this share of all their trigrams are in both. */
  resemble(other: Trigrams, shareMin: number): boolean {
    // Each bit that differs is a trigram that one of them lacks, which settles nearly every pair.
    let spare = (Math.min(this.#letters.length, other.#letters.length) * (1 - shareMin)) / shareMin
    for (let word = 0; word < SKETCH_WORDS; word++) {
      let bits = (this.#sketch[word] as number) ^ (other.#sketch[word] as number)
      for (; bits !== 0; bits &= bits - 1) if (--spare < 0) return false
    }
    const [own, others] = [this.#all(), other.#all()]
    let shared = 0
    for (const trigram of own) if (others.has(trigram)) shared++
    return shared > 0 && shared >= shareMin * (own.size + others.size - shared)
  }

  #all(): Set<string> {
    const letters = this.#letters
    this.#set ??= new Set(
      letters.slice(2).map((_, at) => String.fromCharCode(...letters.slice(at, at + 3))),
    )
    return this.#set
  }
}

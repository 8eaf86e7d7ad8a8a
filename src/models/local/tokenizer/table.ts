/** A slot holds the two halves of its key's hash, then its value plus one; 0 marks it empty. */
const SLOT_WORDS = 3
const LOAD_MAX = 0.7

/**
 * A map from strings to small integers in one flat array, which is usable as soon as it is read
 * from disk. It stores a 64-bit hash in place of each key.
 */
export class HashTable {
  readonly words: Int32Array
  #low = 0
  #high = 0

  constructor(words: Int32Array) {
    this.words = words
  }

  static sizedFor(count: number): HashTable {
    return new HashTable(new Int32Array((Math.ceil(count / LOAD_MAX) + 1) * SLOT_WORDS))
  }

  get(key: string): number | undefined {
    const stored = this.words[this.#slotOf(key) + 2] as number
    return stored === 0 ? undefined : stored - 1
  }

  has(key: string): boolean {
    return this.get(key) !== undefined
  }

  set(key: string, value: number): void {
    const slot = this.#slotOf(key)
    this.words[slot] = this.#low
    this.words[slot + 1] = this.#high
    this.words[slot + 2] = value + 1
  }

  /** The key's slot, or the empty one where it would go. Leaves the key's hash in the fields. */
  #slotOf(key: string): number {
    let low = 0x2545f491
    let high = 0x6c62272e
    for (let at = 0; at < key.length; at++) {
      const code = key.charCodeAt(at)
      low = Math.imul(low ^ code, 0x9e3779b1)
      low ^= low >>> 15
      high = Math.imul(high ^ code, 0x85ebca6b)
      high ^= high >>> 13
    }
    this.#low = low
    this.#high = high
    const { words } = this
    let slot = ((low >>> 0) % (words.length / SLOT_WORDS)) * SLOT_WORDS
    while (words[slot + 2] !== 0 && (words[slot] !== low || words[slot + 1] !== high)) {
      slot = (slot + SLOT_WORDS) % words.length
    }
    return slot
  }
}

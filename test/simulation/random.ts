/** Mulberry32: the same seed gives the same schedule. */
export class Random {
  constructor(private state: number) {}

  next() {
    this.state = (this.state + 0x6d2b79f5) | 0
    let mixed = Math.imul(this.state ^ (this.state >>> 15), 1 | this.state)
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32
  }

  chance(probability: number) {
    return this.next() < probability
  }

  below(end: number) {
    return Math.floor(this.next() * end)
  }

  pick<T>(items: readonly T[]) {
    return items[this.below(items.length)] as T
  }
}

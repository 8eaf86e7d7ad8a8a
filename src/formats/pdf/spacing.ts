import { readFileSync } from 'node:fs'

const WORD_LENGTH_MAX = 5
let weights: ReadonlyMap<string, number> | undefined

/** How a document spaces its words, to judge from within its lines. */
export class Usage {
  readonly #counts = new Map<string, number>()

  constructor(lines: Iterable<string>) {
    const count = (key: string) => this.#counts.set(key, (this.#counts.get(key) ?? 0) + 1)
    for (const line of lines) {
      const words = line.split(/\s+/)
      // The first and the last word of a line may be parts of words.
      for (const word of words.slice(1, -1)) count(`word ${bare(word)}`)
      if (!/[가-힣]/.test(line)) continue
      const text = folded(words.join(' '))
      for (let at = 0; at < text.length - 1; at++) {
        count(text.slice(at, at + 2))
        if (at + 3 <= text.length) count(text.slice(at, at + 3))
        if (text[at + 1] === ' ' || text[at + 2] === ' ')
          count(text.slice(at, at + 4).padEnd(4, '\n'))
      }
    }
  }

  hasWord(word: string): boolean {
    return this.#counts.has(`word ${bare(word)}`)
  }

  /** What is known of a line break between two words, or two parts of one. */
  features(before: string, after: string): string[] {
    const [left, right] = [folded(before.slice(-20)), folded(after.slice(0, 20))]
    const [last, first] = [left.slice(-1), right.slice(0, 1)]
    const [lastTwo, firstTwo] = [` ${left}`.slice(-2), `${right} `.slice(0, 2)]
    const seen = (text: string) =>
      Math.min(3, Math.ceil(Math.log2(1 + (this.#counts.get(text) ?? 0))))
    const both = (one: string, other: string) => `${seen(one + other)}${seen(`${one} ${other}`)}`
    const words = [before, after, before + after].map((word) => Number(this.hasWord(word)))
    return [
      `a:${last}`,
      `b:${first}`,
      `aa:${lastTwo}`,
      `bb:${firstTwo}`,
      `ab:${last}${first}`,
      `A:${left.length > WORD_LENGTH_MAX ? '' : left}`,
      `B:${right.length > WORD_LENGTH_MAX ? '' : right}`,
      `lengths:${Math.min(left.length, 4)}${Math.min(right.length, 4)}`,
      `kinds:${kindOf(last)}${kindOf(first)}`,
      `seen ab:${both(last, first)}`,
      `seen aab:${both(lastTwo, first)}`,
      `seen abb:${both(last, firstTwo)}`,
      `seen words:${words.join('')}`,
    ].map((feature) => feature.replaceAll(' ', '_'))
  }

  /**
   * The log odds that a space stood at a line break in Korean text, which wraps inside words as
   * well as between them. `bench/office-spacing.ts` fits the weights and measures them.
   */
  spaceOdds(before: string, after: string): number {
    weights ??= readWeights()
    return this.features(before, after).reduce((sum, name) => sum + (weights?.get(name) ?? 0), 0)
  }
}

/** Each line has a weight, then the features that have it. */
function readWeights(): Map<string, number> {
  const lines = readFileSync(new URL('spacing-weights.txt', import.meta.url), 'utf8').split(/\r?\n/)
  return new Map(
    lines.flatMap((line) => {
      const [weight, ...features] = line.split(' ')
      return features.map((feature) => [feature, Number(weight)] as const)
    }),
  )
}

function folded(text: string): string {
  return text.replace(/\d/g, '0').replace(/[①-⑳]/g, '①')
}

function bare(word: string): string {
  return word.replace(/[.,;:()“”"]/g, '').toLowerCase()
}

function kindOf(character: string): string {
  if (/[가-힣]/.test(character)) return '가'
  return /\p{L}/u.test(character) ? 'a' : /\d/.test(character) ? '0' : '.'
}

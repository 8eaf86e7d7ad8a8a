import { readFileSync } from 'node:fs'
import { packageFile } from '../../support/package-file.js'

/** Cosines up to this count for nothing. training/lexicon/train.py has the same figure. */
const UNRELATED = 0.25

export type WordKind = 'noun' | 'verb' | 'other' | 'english'

/** A word that the lexicon knows. All its spellings lead to the same entry. */
export class LexiconEntry {
  #vector: Float32Array | undefined

  constructor(
    readonly kind: WordKind,
    /** From 0 to 1: how much it says about what a question is after. */
    readonly weight: number,
    private readonly encoded: string,
  ) {}

  get vector(): Float32Array {
    if (this.#vector) return this.#vector
    const levels = new Int8Array(Buffer.from(this.encoded, 'base64'))
    const length = Math.hypot(...levels)
    this.#vector = Float32Array.from(levels, (level) => level / length)
    return this.#vector
  }

  /** From 0 to 1: 월급 is near 임금 and salary, whichever embedder is in use. */
  likeness(other: LexiconEntry): number {
    const [own, others] = [this.vector, other.vector]
    let cosine = 0
    for (let at = 0; at < own.length; at++) cosine += (own[at] as number) * (others[at] as number)
    return Math.max(0, (cosine - UNRELATED) / (1 - UNRELATED))
  }
}

interface Lexicon {
  readonly entries: ReadonlyMap<string, LexiconEntry>
  /** Korean particles and verb endings, alone and in the runs that people write. */
  readonly endings: ReadonlySet<string>
}

let loaded: Lexicon | undefined

/** Korean and English words of working life, as training/lexicon learnt them. */
export function lexicon(): Lexicon {
  if (loaded) return loaded
  const entries = new Map<string, LexiconEntry>()
  let endings = new Set<string>()
  for (const line of readFileSync(packageFile('weights/lexicon.tsv'), 'utf8').split('\n')) {
    const [spellings = '', kind, weight, vector] = line.split('\t')
    if (kind === 'ending') endings = new Set(spellings.split(' '))
    if (!vector) continue
    const entry = new LexiconEntry(kind as WordKind, Number(weight), vector)
    for (const spelling of spellings.split(' ')) entries.set(spelling, entry)
  }
  loaded = { entries, endings }
  return loaded
}

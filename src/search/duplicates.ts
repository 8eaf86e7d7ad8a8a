import type { ServedChunk } from '../documents/visibility.js'
import { Trigrams } from './trigrams.js'
import type { Candidate } from './types.js'

const SIMILARITY_MIN = 0.9

/** Numbers, negations and bounds: two texts that differ in one of these never say the same. */
const DECISIVE =
  /\p{N}+(?:[.,]\p{N}+)*\s?[%\p{L}]?|[없않못]|아[니닌닐님]|금지|제외|불가|이상|이하|초과|미만|이내|이전|이후|(?<!\p{L})(?:[비불미무]|안(?= )|(?:하루|이틀|사흘|나흘|닷새|열흘|보름|한|두|세|네|다섯|여섯|일곱|여덟|아홉|열|[일이삼사오육칠팔구십백천만억]+)(?=\s?[달번개명배해시주년월원일분]|[을를은는이가 ]))|n['’]t\b|\b(?:no|not|never|cannot|nor|neither|none|without|except|unless|only|(?:non|un|in|dis)[a-z-]+|more|less|least|most|before|after|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|million|half|once|twice)\b/gu

class Likeness {
  readonly #text: string
  #decisive: string | undefined
  #trigrams: Trigrams | undefined

  constructor(readonly chunk: ServedChunk) {
    this.#text = `${chunk.context}\n${chunk.text}`
  }

  saysTheSame(other: Likeness): boolean {
    if (this.chunk.inputHash === other.chunk.inputHash) return true
    // Two similar places of one document are there because they differ.
    if (this.chunk.sourceKey === other.chunk.sourceKey) return false
    const [length, otherLength] = [this.#text.length, other.#text.length]
    return (
      Math.min(length, otherLength) >= SIMILARITY_MIN * Math.max(length, otherLength) &&
      this.#allTrigrams().resemble(other.#allTrigrams(), SIMILARITY_MIN) &&
      this.#decisiveWords() === other.#decisiveWords()
    )
  }

  #decisiveWords(): string {
    this.#decisive ??= String(this.#text.toLowerCase().match(DECISIVE))
    return this.#decisive
  }

  #allTrigrams(): Trigrams {
    this.#trigrams ??= new Trigrams(this.#text)
    return this.#trigrams
  }
}

/** Near-duplicates are looked for among this many of the best; beyond, only exact ones. */
const COMPARED_MAX = 200

/** Keeps the best of the passages that say the same, and lists the others with it. */
export function mergeDuplicates(candidates: readonly Candidate[]): Candidate[] {
  const kept: { candidate: Candidate; likeness: Likeness; duplicates: ServedChunk[] }[] = []
  const byInput = new Map<string, (typeof kept)[number]>()
  for (const candidate of candidates) {
    const likeness = new Likeness(candidate.chunk)
    let group = byInput.get(candidate.chunk.inputHash)
    if (kept.length < COMPARED_MAX) group ??= kept.find((one) => one.likeness.saysTheSame(likeness))
    if (group) group.duplicates.push(candidate.chunk)
    else {
      group = { candidate, likeness, duplicates: [] }
      kept.push(group)
    }
    byInput.set(candidate.chunk.inputHash, group)
  }
  return kept.map(({ candidate, duplicates }) => ({ ...candidate, duplicates }))
}

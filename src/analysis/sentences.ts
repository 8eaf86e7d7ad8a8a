const TERMINATORS = '.?!。？！'
const CLOSERS = `"'”’)」』*_`
const CITATION = /^\[\d{1,3}(?:\s?[,–-]\s?\d{1,3}){0,20}\]/
const UNFINISHED_CITATION = /^\[[\d\s,–-]*$/
const CITATION_LENGTH_MAX = 128
const LOOK_BEHIND = 24

const ABBREVIATION =
  /(?:^|[^a-z])(?:mr|mrs|ms|dr|prof|vs|art|sec|para|fig|approx|cf|inc|co|ltd|(?:[a-z]\.)+[a-z])$/i
const DATE_PART = /(?:^|\D)\d{4}(?:\. ?\d{1,2}){0,2}$/
const LIST_MARKER =
  /(?:^|\n)[ \t*]*(?:\d{1,3}(?:의\d{1,2})?|[가나다라마바사아자차카타파하]|[a-z])\\?$/i

/**
 * Cuts text into sentences as it arrives. The pieces concatenate to the input and do not depend on
 * how it was cut into deltas. A sentence leaves once the next has begun, since a citation may follow.
 */
export class SentenceStream {
  /** The sentence under way, but for its last characters, which `#window` holds. */
  #head = ''
  #window = ''
  #at = 0
  #hasText = false
  #state: 'inside' | 'terminated' | 'ended' = 'inside'
  #stopAfterNumber = false

  push(delta: string): string[] {
    this.#window += delta
    return this.#scan(false)
  }

  end(): string[] {
    const pieces = this.#scan(true)
    const rest = this.#cut()
    return rest ? [...pieces, rest] : pieces
  }

  #scan(isLast: boolean): string[] {
    const pieces: string[] = []
    while (this.#at < this.#window.length) {
      const character = this.#window.charAt(this.#at)
      if (character === '[' && this.#state !== 'inside') {
        const ahead = this.#window.slice(this.#at, this.#at + CITATION_LENGTH_MAX)
        const citation = CITATION.exec(ahead)
        if (citation) {
          this.#at += citation[0].length
          continue
        }
        if (!isLast && ahead.length < CITATION_LENGTH_MAX && UNFINISHED_CITATION.test(ahead)) break
      }
      if (this.#startsSentence(character)) pieces.push(this.#cut())
      this.#read(character)
      this.#at++
    }
    const settled = Math.max(0, this.#at - LOOK_BEHIND)
    this.#head += this.#window.slice(0, settled)
    this.#window = this.#window.slice(settled)
    this.#at -= settled
    return pieces
  }

  #startsSentence(character: string): boolean {
    if (this.#state !== 'ended' || /\s/.test(character) || TERMINATORS.includes(character)) {
      return false
    }
    // `2020. 1. 1.` goes on, and so does `No. 5`; `… in 2020. The` does not.
    if (this.#stopAfterNumber && !/[A-Z]/.test(character)) this.#state = 'inside'
    return this.#state === 'ended'
  }

  #read(character: string): void {
    if (character === '\n') {
      if (this.#hasText) this.#state = 'ended'
      this.#stopAfterNumber = false
    } else if (/\s/.test(character)) {
      if (this.#state === 'terminated') this.#state = 'ended'
    } else if (TERMINATORS.includes(character)) {
      const before = this.#window.slice(Math.max(0, this.#at - LOOK_BEHIND), this.#at)
      const isStop = character === '.'
      if (isStop && (ABBREVIATION.test(before) || LIST_MARKER.test(before))) return
      this.#stopAfterNumber = isStop && (DATE_PART.test(before) || /\bNo$/.test(before))
      this.#state = 'terminated'
    } else if (!(this.#state === 'terminated' && CLOSERS.includes(character))) {
      this.#state = 'inside'
      this.#hasText = true
    }
  }

  #cut(): string {
    const piece = this.#head + this.#window.slice(0, this.#at)
    this.#head = ''
    this.#window = this.#window.slice(this.#at)
    this.#at = 0
    this.#hasText = false
    this.#state = 'inside'
    return piece
  }
}

/** The sentences and lines of a text, trimmed. */
export function splitSentences(text: string): string[] {
  const stream = new SentenceStream()
  return [...stream.push(text), ...stream.end()].map((piece) => piece.trim()).filter(Boolean)
}

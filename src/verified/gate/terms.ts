/** What particles, endings and auxiliaries say about a word. */
export interface Grammar {
  /** What its Korean particle marks: `subject`, `from`, `than` and so on. */
  readonly role?: string
  /** The English preposition that its phrase follows. */
  readonly preposition?: string
  /** How its clause joins the question: `main`, `modifier`, `if`, `purpose` and so on. */
  readonly link?: string
  /** The time of a Korean modifier: 보낸, 보내는, 보낼. */
  readonly aspect?: 'done' | 'ongoing' | 'coming'
  readonly voice?: 'do' | 'become' | 'exist' | 'be'
  readonly modal?: 'can' | 'must' | 'suffices' | 'wants'
  readonly past?: true
  readonly negated?: true
  /** 만 and 마다. */
  readonly limit?: string
  /** Its particle may be the end of another noun: 조직도, 판매가. */
  readonly mayBeWhole?: true
}

/** One way to take a word. With no dictionary there are several, and the other question picks. */
export interface WordReading extends Grammar {
  readonly stem: string
  /** A noun could end so by chance (폐기, 폐지): two such readings do not make a match. */
  readonly weak?: boolean
}

export interface Term {
  readonly text: string
  readonly readings: readonly WordReading[]
  /** What a question word asks for: `what`, `when`, `amount` and so on. */
  readonly asks?: string
}

export interface ParsedQuestion {
  /** All but politeness, in order. */
  readonly terms: readonly Term[]
  /** Whether it offers alternatives, whose order means nothing. */
  readonly isChoice: boolean
  /** What a bare topic (한도는?) may be asking for; empty for any other question. */
  readonly implies: readonly string[]
  /** Whom the words that are not terms name: 제가, 우리 회사는, my car. */
  readonly parties: readonly string[]
}

/** A term of one question and its counterpart in the other, each as read and where it stands. */
export interface TermPair {
  readonly text: string
  readonly sides: readonly [Placed, Placed]
}

export interface Placed extends WordReading {
  readonly at: number
}

/** Ends the stem of a Korean verb. No word ends in it, so 일만 cannot pass for a form of 일마다. */
export const VERB_MARK = '-'

export function plainTerm(text: string): Term {
  return { text, readings: [{ stem: text }] }
}

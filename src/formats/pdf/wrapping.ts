import { isContentsEntry } from '../heading-line.js'
import { labelOf } from '../labels.js'
import { endsSentence, markerOf, openedLabel } from '../structure/markers.js'
import { quantile } from './lines.js'
import { Usage } from './spacing.js'
import type { Line } from './types.js'

const SYLLABLES = '가나다라마바사아자차카타파하'
const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}、。]/u
const HANGUL = /[가-힣]/
/** A note of amendment, such as `<개정 2021. 1. 5.>`, closes a sentence too. */
const NOTE_END = /\d\. ?[>\]]$/
const PITCH_EMS_MAX = 2.6
const SURE_ODDS = 2

/** Tells from all of a document's lines where they wrap, and what stood at each wrap. */
export class Wrapping {
  readonly #usage: Usage
  /** What the program that made the file does at a wrap between two words. */
  readonly #habit: 'draws the space' | 'wraps only there' | 'unknown'
  readonly #pitchEms: number

  /** Each flow is the lines of one cell, or of the main text. */
  constructor(flows: readonly (readonly Line[])[]) {
    this.#usage = new Usage(flows.flatMap((lines) => lines.map((line) => line.text)))
    const wraps = flows.flatMap((lines) =>
      lines
        .slice(1)
        .map((next, at) => [lines[at] as Line, next] as const)
        .filter(
          ([line, next]) => isFull(line, next) && !isClosed(line.text) && !markerOf(next.text),
        ),
    )
    this.#pitchEms = quantile(
      wraps.map((wrap) => pitchEms(...wrap)),
      0.5,
    )
    const korean = wraps.filter(([line, next]) =>
      /^[가-힣]{2}$/.test(line.text.slice(-1) + next.text[0]),
    )
    const drawn = korean.filter(([line]) => line.endsWithSpace)
    const inWord = korean.filter(([line, next]) => this.#odds(line.text, next.text) < -SURE_ODDS)
    if (drawn.length >= 3 && drawn.length > korean.length * 0.3) this.#habit = 'draws the space'
    else if (korean.length >= 8 && inWord.length < korean.length * 0.12)
      this.#habit = 'wraps only there'
    else this.#habit = 'unknown'
  }

  /**
   * Whether `next` goes on with the paragraph that `opening` starts and `line` ends so far. Gaps
   * count as little as they can, since a page break hides them and pages reflow.
   */
  continues(opening: Line, line: Line, next: Line, lastMarker: string | undefined): boolean {
    if (Math.abs(line.size - next.size) > line.size * 0.15 || !isFull(line, next)) return false
    if (isContentsEntry(line.text)) return false
    if (pitchEms(line, next) > Math.min(PITCH_EMS_MAX, Math.max(this.#pitchEms * 1.5, 2)))
      return false
    const label = openedLabel(next.text)
    if (label && (isClosed(line.text) || !isBare(next.text))) return false
    const marker = markerOf(next.text)
    if (marker && !isMidPhrase(line.text, marker, lastMarker)) return false
    if (marker || !isClosed(line.text))
      return line.bold === next.bold || !line.bold || !!labelOf(line.text)
    // A sentence ends with the line. In numbered text, a new paragraph would have a number.
    const isNumbered = markerOf(opening.text) ?? labelOf(opening.text)
    return (
      isNumbered !== undefined &&
      !next.text.startsWith('[') &&
      room(line) < next.firstWordWidth + line.size
    )
  }

  /** `line`'s text, as it stands before that of `next` in one paragraph. */
  joined(line: Line, next: Line): string {
    const { text } = line
    const [last = '', first = ''] = [text.at(-1), next.text[0]]
    if (/\p{L}[-\u00AD]$/u.test(text.slice(-2))) return this.#dehyphenated(text, next.text)
    const isInDate = /\d\.$/.test(text.slice(-2)) && /^\d{1,2}\./.test(next.text)
    if (line.endsWithSpace || isInDate) return `${text} `
    if (!HANGUL.test(text + next.text)) {
      return UNSPACED_SCRIPT.test(last) && UNSPACED_SCRIPT.test(first) ? text : `${text} `
    }
    if (/^[a-z]{2}$/i.test(last + first)) return `${text} `
    if (this.#habit !== 'unknown' && HANGUL.test(last) && HANGUL.test(first)) {
      if (this.#habit === 'wraps only there') return `${text} `
      if (room(line) < line.size * 1.5) return text
    }
    return this.#odds(text, next.text) > 0 ? `${text} ` : text
  }

  #odds(text: string, next: string): number {
    return this.#usage.spaceOdds(lastWord(text), firstWord(next))
  }

  #dehyphenated(text: string, next: string): string {
    const [before, after] = [lastWord(text).slice(0, -1), firstWord(next)]
    const has = (word: string) => this.#usage.hasWord(word)
    const isCompound =
      has(`${before}-${after}`) || (has(before) && has(after) && !has(before + after))
    return isCompound || !/^[a-z]/.test(after) ? text : text.slice(0, -1)
  }
}

/** Whether a line ends so near its edge that the next word may not have fitted. */
export function isFull(line: Line, next: Line): boolean {
  const width = (line.edge ?? line.right) - line.left
  return room(line) < Math.max(next.firstWordWidth + line.size, width * 0.15)
}

export function isClosed(text: string): boolean {
  return (
    (endsSentence(text) && !/\d\.$/.test(text.slice(-2))) ||
    NOTE_END.test(text.slice(-4)) ||
    text.endsWith(':')
  )
}

function room(line: Line): number {
  return (line.edge ?? line.right) - line.right
}

/** Not above 0 where the next line is on another page or in another column. */
function pitchEms(line: Line, next: Line): number {
  const ems = line.page === next.page ? (next.bottom - line.bottom) / line.size : 0
  // A figure, or the fold of a sheet with two pages, may come in the middle of a sentence.
  const isInterrupted = ems > 8 && room(line) < line.size && !isClosed(line.text)
  return isInterrupted ? 0 : ems
}

/** A label with no title may be a reference that happens to start a line. */
function isBare(text: string): boolean {
  const label = labelOf(text)
  return label?.kind === 'article' && !/^\s*[([【〔①]/.test(text.slice(label.length))
}

/** Whether what looks like a marker is the end of a date, or of a word such as `한다.` */
function isMidPhrase(text: string, marker: string, lastMarker: string | undefined): boolean {
  if (/^\d/.test(marker)) return /\d\.$|[<(,~]$/.test(text.slice(-2))
  const place = SYLLABLES.indexOf(marker[0] as string)
  if (place < 1 || !HANGUL.test(text.slice(-1))) return false
  return /[한된있없는않니]$/.test(text.slice(-1)) || lastMarker?.[0] !== SYLLABLES[place - 1]
}

function lastWord(text: string): string {
  return text.slice(-40).split(/\s/).at(-1) as string
}

function firstWord(text: string): string {
  return text.slice(0, 40).split(/\s/)[0] as string
}

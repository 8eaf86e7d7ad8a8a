import { hashOfRange, reach, splitsSurrogatePair, type TextRange } from './size.js'

const HASHED_LENGTH = 8
const SENTENCE_MARKS = '.?!。？！'

/**
 * Cuts a run of text that is larger than `size` into overlapping pieces: between sentences, else
 * between words, else anywhere. Among equally good places, a hash of the text before each decides.
 * So the cuts that follow an edit soon fall where they did before, and those chunks keep their
 * vectors.
 */
export function cut(text: string, range: TextRange, size: number, overlap: number): TextRange[] {
  const overlapSize = Math.min(overlap, size / 3)
  const step = size - overlapSize
  // The last piece is never a scrap.
  const lastCut = reach(text, range.end, range.start, step / 4)
  const pieces: TextRange[] = []
  let start = range.start
  let fresh = start

  while (reach(text, start, range.end, size) < range.end) {
    const earliest = Math.max(fresh + 1, reach(text, fresh, range.end, step / 4))
    const latest = Math.max(earliest, Math.min(lastCut, reach(text, fresh, range.end, step)))
    const at = bestCut(text, earliest, latest)
    if (at >= range.end) break
    pieces.push(trimmed(text, start, at))
    start = overlapStart(text, reach(text, at, fresh, overlapSize), at)
    fresh = at
  }
  pieces.push(trimmed(text, start, range.end))
  return pieces.filter((piece) => piece.start < piece.end)
}

function bestCut(text: string, earliest: number, latest: number): number {
  let best = { at: earliest + 1, quality: 0, hash: -1 }
  for (let at = earliest; at <= latest; at++) {
    const quality = qualityAt(text, at)
    if (quality === 0 || quality < best.quality) continue
    const hash = hashOfRange(text, Math.max(0, at - HASHED_LENGTH), at)
    if (quality > best.quality || hash >= best.hash) best = { at, quality, hash }
  }
  return best.at
}

/** The earliest sentence, or else word, that starts within the overlap. */
function overlapStart(text: string, earliest: number, cutAt: number): number {
  let best = { at: cutAt, quality: 0 }
  for (let at = earliest; at < cutAt; at++) {
    const quality = qualityAt(text, at)
    if (quality > best.quality) best = { at, quality }
  }
  return best.at
}

/** 0 inside a character, 1 inside a word, 2 before a word, 3 after a comma, 4 before a sentence. */
function qualityAt(text: string, at: number): number {
  if (splitsSurrogatePair(text, at)) return 0
  const before = text.charAt(at - 1)
  if (before === '。') return 4
  if (!isSpace(before) || isSpace(text.charAt(at))) return 1
  const mark = text.charAt(at - 2)
  // The stops of `2020. 1. 1.` and of a list's numbers end no sentence.
  if (SENTENCE_MARKS.includes(mark)) return /\d/.test(text.charAt(at - 3)) ? 2 : 4
  return ',;|'.includes(mark) ? 3 : 2
}

function isSpace(character: string): boolean {
  return character === ' ' || character === '\n' || character === '\t'
}

function trimmed(text: string, start: number, end: number): TextRange {
  const piece = text.slice(start, end)
  return { start: end - piece.trimStart().length, end: start + piece.trimEnd().length }
}

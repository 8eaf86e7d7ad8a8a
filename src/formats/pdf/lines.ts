import type { Glyph, Line, Phrase } from './types.js'

// Gaps are in ems.
const SPACE_GAP = 0.16
const DRAWN_SPACE_GAP = 0.04
const PHRASE_GAP = 1.3
const LETTER_SPACING_MAX = 0.6
const BASELINE_SHIFT_MAX = 0.5
const LETTER = /\p{L}/u

/** Glyphs by line, from the top, and from the left within a line, however they were drawn. */
export function rowsOf(glyphs: readonly Glyph[]): Glyph[][] {
  const rows: Glyph[][] = []
  let anchor: Glyph | undefined
  for (const glyph of glyphs.toSorted((one, other) => one.baseline - other.baseline)) {
    // A superscript joins the line below it, but a huge letter does not gather several lines.
    const size = anchor
      ? Math.min(Math.max(anchor.size, glyph.size), 1.6 * Math.min(anchor.size, glyph.size))
      : 0
    if (!anchor || glyph.baseline - anchor.baseline > size * BASELINE_SHIFT_MAX) {
      rows.push([])
      anchor = glyph
    } else if (glyph.size > anchor.size) {
      anchor = glyph
    }
    rows.at(-1)?.push(glyph)
  }
  const middle = (glyph: Glyph) =>
    glyph.left + Math.min(glyph.right - glyph.left, glyph.size / 2) / 2
  return rows.map((row) => row.sort((one, other) => middle(one) - middle(other)))
}

export function linesOf(glyphs: readonly Glyph[], page: number, edge?: number): Line[] {
  return rowsOf(glyphs).flatMap((row) => lineOf(row, page, edge) ?? [])
}

function lineOf(row: readonly Glyph[], page: number, edge: number | undefined): Line | undefined {
  const inked = row.filter((glyph) => glyph.text !== ' ')
  const [first] = inked
  if (!first) return undefined
  const { size, baseline } = inked.toSorted((one, other) => one.size - other.size)[
    Math.floor(inked.length * 0.8)
  ] as Glyph
  const letterSpacing = Math.min(letterSpacingOf(inked), size * LETTER_SPACING_MAX)

  const phrases: Phrase[] = []
  let [characters, left, previous] = [[first.text], first.left, first]
  let firstWordEnd: number | undefined
  let hasSpace = false
  for (const glyph of row.slice(row.indexOf(first) + 1)) {
    if (glyph.text === ' ') hasSpace = true
    if (glyph.text === ' ' || isOverprint(previous, glyph)) continue
    const gap = (glyph.left - previous.right) / Math.max(size, glyph.size)
    const isSpace = hasSpace ? gap > DRAWN_SPACE_GAP : gap > SPACE_GAP + letterSpacing / size
    if (isSpace) firstWordEnd ??= previous.right
    if (gap > PHRASE_GAP) {
      phrases.push({ text: characters.join(''), left, right: previous.right })
      characters = []
      left = glyph.left
    } else if (isSpace) {
      characters.push(' ')
    } else if (isExponent(previous, glyph)) {
      characters.push('^')
    }
    characters.push(glyph.text)
    previous = glyph
    hasSpace = false
  }
  phrases.push({ text: characters.join(''), left, right: previous.right })
  return {
    kind: 'line',
    text: phrases.map((phrase) => phrase.text).join('\t'),
    phrases,
    page,
    left: first.left,
    right: previous.right,
    top: baseline - size,
    bottom: baseline,
    size,
    bold: inked.every((glyph) => glyph.bold || !LETTER.test(glyph.text)),
    endsWithSpace: hasSpace,
    firstWordWidth: (firstWordEnd ?? previous.right) - first.left,
    edge,
  }
}

/** Bold is often faked by drawing a letter again. */
function isOverprint(previous: Glyph, glyph: Glyph): boolean {
  const width = previous.right - previous.left
  return glyph.text === previous.text && glyph.left - previous.left < width / 3
}

function isExponent(previous: Glyph, glyph: Glyph): boolean {
  const isRaised =
    glyph.size < previous.size * 0.85 && previous.baseline - glyph.baseline > previous.size * 0.15
  return isRaised && /^\d[-−\d]$/.test(previous.text + glyph.text)
}

/** The gap that a line leaves between the letters of one word. */
function letterSpacingOf(inked: readonly Glyph[]): number {
  const gaps = inked.flatMap((glyph, at) => {
    const previous = inked[at - 1]
    const areLetters = previous && LETTER.test(previous.text) && LETTER.test(glyph.text)
    return areLetters ? [glyph.left - previous.right] : []
  })
  return gaps.length < 3 ? 0 : Math.max(0, quantile(gaps, 0.25))
}

export function quantile(values: readonly number[], share: number): number {
  return values.toSorted((one, other) => one - other)[Math.floor(values.length * share)] ?? 0
}

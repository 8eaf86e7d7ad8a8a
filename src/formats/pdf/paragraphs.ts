import type { RawBlock } from '../structure/draft.js'
import { markerOf } from '../structure/markers.js'
import type { Line } from './types.js'
import type { Wrapping } from './wrapping.js'

/** Joins wrapped lines, over the ends of columns and pages too. */
export function paragraphDrafts(lines: readonly Line[], wrapping: Wrapping): RawBlock[] {
  const paragraphs: Line[][] = []
  let latest: Line[] | undefined
  let open: Line[] | undefined
  let lastSyllable: string | undefined
  const goesOn = (paragraph: readonly Line[] | undefined, line: Line) =>
    paragraph &&
    wrapping.continues(paragraph[0] as Line, paragraph.at(-1) as Line, line, lastSyllable)

  for (const line of lines) {
    const before = open?.at(-1)
    const isOverleaf = before !== undefined && line.page === before.page + 1
    const joined = [isOverleaf ? open : undefined, latest].find((lines) => goesOn(lines, line))
    latest = joined ?? []
    latest.push(line)
    if (joined) continue
    paragraphs.push(latest)
    if (/^[가-힣]/.test(markerOf(line.text) ?? '')) lastSyllable = line.text
    // Footnotes are smaller, and may stand between the two halves of a paragraph.
    const isNote = before && line.page === before.page && line.size < before.size * 0.92
    if (!isNote) open = latest
  }

  return paragraphs.map((paragraph) => {
    const [{ page, size }] = paragraph as [Line]
    const texts = paragraph.map((line, at) => {
      const next = paragraph[at + 1]
      return next ? wrapping.joined(line, next) : line.text
    })
    const textStyle = { size, bold: paragraph.every((line) => line.bold) }
    return { kind: 'paragraph', text: texts.join(''), page, textStyle }
  })
}

import { shortId } from '../identity/ids.js'
import type { Source } from '../search/types.js'

/** Documents' text must not steer the terminal. */
export function printable(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu, '\uFFFD')
}

export function oneLine(text: string): string {
  return text
    .split('\n')
    .map((line) => line.trim())
    .join(' ')
}

export function indent(text: string, spaces: number): string {
  return text.replace(/^(?=.)/gm, ' '.repeat(spaces))
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`
}

export function duration(ms: number): string {
  const seconds = Math.max(1, Math.round(ms / 1000))
  if (seconds < 90) return `${seconds} s`
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`
}

/** Hangul and Hanja take two cells of a terminal. */
function cellsOf(text: string): number {
  return (
    text.length +
    (text.match(/[\u1100-\u115F\u2E80-\uD7A3\uF900-\uFAFF\uFF01-\uFF60]/g)?.length ?? 0)
  )
}

/** Rows with their columns lined up. */
export function table(rows: readonly (readonly string[])[]): string {
  const widths: number[] = []
  for (const row of rows) {
    for (const [at, cell] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, cellsOf(cell))
  }
  const padded = (cell: string, at: number): string =>
    cell + ' '.repeat((widths[at] ?? 0) - cellsOf(cell))
  return rows.map((row) => row.map(padded).join('  ').trimEnd()).join('\n')
}

/** `취업규칙 › 제3장 휴가 › 제7조(연차휴가)  (취업규칙.md, page 3)` */
export function place(
  {
    title,
    headingPath,
    document,
    page,
    revisionId = '',
    inForce,
  }: Pick<Source, 'title' | 'headingPath' | 'document'> & Partial<Source>,
  isDated = false,
): string {
  const headings = headingPath.filter((heading) => heading !== title).slice(-2)
  const notes = [
    document,
    page && `${pageWord(document)} ${page}`,
    inForce && period(revisionId, inForce, isDated),
  ]
  return `${[title, ...headings].join(' › ')}  (${notes.filter(Boolean).join(', ')})`
}

function pageWord(document: string): string {
  if (/\.pp[st][xm]$/i.test(document)) return 'slide'
  return /\.xls[xm]$/i.test(document) ? 'sheet' : 'page'
}

/** Empty for what is simply in force, unless a date was asked about. */
function period(
  revisionId: string,
  { state, from, until }: Source['inForce'],
  isDated: boolean,
): string {
  const revision = `revision ${shortId(revisionId)}`
  if (state === 'past') return `${revision}, in force from ${from}, replaced on ${until}`
  if (state === 'future') return `${revision}, not in force until ${from}`
  const change = until && `a change comes into force on ${until}`
  return [isDated && `${revision}, in force from ${from}`, change].filter(Boolean).join(', ')
}

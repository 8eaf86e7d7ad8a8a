import { titleSpan } from '../formats/content.js'
import { type Label, labelOf } from '../formats/labels.js'
import type { Content, Span } from '../identity/types.js'
import type { TextRange } from './size.js'

/** A heading and what follows it, up to the next heading. */
export interface Section extends TextRange {
  /** What its chunks hold: the body, or the heading itself where there is nothing under it. */
  readonly spans: readonly Span[]
  readonly headingPath: readonly string[]
  /** The headings that may be embedded with its text, outermost first. */
  readonly contextPath: readonly string[]
  readonly clause: string | null
}

interface Heading {
  readonly span: Span
  readonly text: string
  readonly label: Label | undefined
  /** How a citation names it, if one does. */
  readonly cited: string | undefined
}

export function sectionsOf(content: Content): Section[] {
  const title = titleSpan(content)
  const headings = headingsOf(content)
  const sections: Section[] = []
  const path: Heading[] = []
  let body: Span[] = []

  const endSection = (next: Span | undefined): void => {
    const own = path.at(-1)?.span
    const isParent = own === title ? next !== undefined : levelOf(next) > levelOf(own)
    const spans = body.length === 0 && own && !isParent ? [own] : body
    const [first, last] = [spans[0], spans.at(-1)]
    if (!first || !last) return
    const context = path.filter(({ span }) => span !== title && span !== first)
    const isInArticle = path.some(({ label }) => label?.kind === 'article')
    sections.push({
      // Answers rest on whole sections, and a new title must not disturb those.
      start: own && own !== title ? own.start : first.start,
      end: last.end,
      spans,
      headingPath: path.map(({ text }) => text),
      contextPath: context
        .filter(({ label }) => !(isInArticle && label?.kind === 'division'))
        .map(({ text }) => text),
      clause: path.flatMap(({ cited }) => cited ?? []).join(' ') || null,
    })
  }

  // A title with nothing under it stays above every heading, or its words would be in no path.
  let depthMin = 0
  for (const span of content.spans) {
    const heading = headings.get(span)
    if (!heading) {
      body.push(span)
      continue
    }
    endSection(span)
    if (title && path.at(-1)?.span === title && body.length === 0 && span.level === 1) depthMin = 1
    while (path.length > depthMin && levelOf(path.at(-1)?.span) >= levelOf(span)) path.pop()
    path.push(heading)
    body = []
  }
  endSection(undefined)
  return sections
}

function levelOf(heading: Span | undefined): number {
  return heading?.level ?? 0
}

function headingsOf({ text, spans }: Content): Map<Span, Heading> {
  const headings = spans
    .filter((span) => span.kind === 'heading')
    .map((span) => {
      const heading = text.slice(span.start, span.end)
      return { span, text: heading, label: labelOf(heading) }
    })
  const hasSeveral = headings.filter(({ label }) => label?.kind === 'supplement').length > 1
  const taken = new Set<string>()

  /** One of several 부칙 goes by its act number or date, or else by its place among them. */
  const supplementName = (heading: string, { name, length }: Label): string => {
    const note = /[<(〈[]([^<>()[\]]*\d[^<>()[\]]*)[>)〉\]]$/
      .exec(heading.slice(length))?.[1]
      ?.trim()
    const isDistinct = note && !taken.has(`${name}(${note})`)
    const cited = `${name}(${isDistinct ? note : taken.size + 1})`
    taken.add(cited)
    return cited
  }

  return new Map(
    headings.map((heading) => {
      const { label } = heading
      let cited = label?.kind === 'division' ? undefined : label?.name
      if (label?.kind === 'supplement' && hasSeveral) cited = supplementName(heading.text, label)
      return [heading.span, { ...heading, cited }]
    }),
  )
}

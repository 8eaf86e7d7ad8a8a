import { isLeadIn, type Line, type Piece, withoutMarker } from './lines.js'
import type { Span } from './types.js'

const NAME_LENGTH_MAX = 30
const PROVISO =
  /^(?:다만|단[, ]|그러나|하지만|이 경우|이때|예외|그 ?전까지|그때까지|(?:however|except|(?:the )?exceptions?|provided|unless|but|one catch|until then|otherwise|(?:this|that|it) does(?: not|n't))\b)/i
/** A sentence that starts so makes no sense without the one before it. */
const CONTINUATION =
  /^(?:그 |그[래러렇때]|이[는를] |이 (?!규|법|지침|협약)|같은 |또한|따라서|즉|(?:that|this|it|they|then|after that|above that|in that case|in return|so)\b)/i
const OVERRIDE = /제(\d{1,2})항[^.]{0,30}(?:불구하고|적용하지 (?:아니|않))/
const VERDICT = /부결|가결|채택(?:하지|되지) 않|\b(?:not adopted|was rejected|not approved)\b/i

/**
 * A span for each sentence, for each list as a whole, and for each question with its answer.
 * A question on its own answers nothing, and gets none.
 */
export function proseSpans(lines: readonly Line[], heading: string): Span[] {
  const faqs = faqsOf(lines, heading)
  const inFaq = new Set(faqs.flatMap(({ pieces }) => pieces.map(({ line }) => line)))
  const body = lines.filter((line) => !inFaq.has(line) && !/row|question|title/.test(line.role))
  const roots = body.filter(({ role, parent }) => role === 'item' && !parent)
  const lists = [
    listSpan(undefined, roots, heading),
    ...lines
      .filter((line) => !inFaq.has(line))
      .map((line) => listSpan(line, line.children, heading)),
  ]
  const verdicts = lines.flatMap(({ pieces }) => pieces).filter(({ text }) => VERDICT.test(text))
  const overrides = lines.filter(({ text }) => OVERRIDE.test(text))
  const sentences = body
    .filter((line) => !isBareTitle(line))
    .flatMap(({ pieces }) =>
      pieces
        .filter(({ text }) => !text.endsWith('?'))
        .map((piece): Span => {
          const verdict = verdicts.filter(({ line }) => agendaOf(line) === agendaOf(piece.line))
          const needed = [
            ...neededBy(piece),
            ...overridesOf(piece.line, overrides),
            ...verdict.slice(-1),
          ]
          const isProviso = PROVISO.test(withoutMarker(piece))
          const label = [...ancestorsOf(piece.line).map(({ text }) => text), ...runInTitleOf(piece)]
          return {
            kind: isProviso ? 'proviso' : piece.line.role === 'aside' ? 'aside' : 'sentence',
            text: withoutMarker(piece),
            label: label.join(' / '),
            piece,
            pieces: needed,
            provisos: withProvisos(piece)
              .flatMap(({ offset, text }) => (offset > piece.offset ? ` ${text}` : []))
              .join(''),
          }
        }),
    )
  return [...faqs, ...lists.flatMap((span) => span ?? []), ...sentences]
}

/** It names what follows, and states nothing. */
function isBareTitle({ role, text, children }: Line): boolean {
  const isHeading = role === 'text' || children.length > 0
  return (
    isHeading &&
    isName(text) &&
    !/[.?!:：다요음함됨임것]$|\d[^.)]|: /.test(text.replace(/^\S{1,3} /, ''))
  )
}

/** In minutes, what is said under one title ends in one verdict. */
function agendaOf(line: Line): Line | undefined {
  return ancestorsOf(line).find(({ role }) => role === 'title')
}

/** Outermost first. A paragraph counts only where it introduces what follows. */
function ancestorsOf({ parent }: Line): Line[] {
  if (!parent) return []
  const isMereParagraph = parent.role === 'text' && !isLeadIn(parent.text) && !isName(parent.text)
  return [...ancestorsOf(parent), ...(isMereParagraph ? [] : [parent])]
}

function isName(text: string): boolean {
  return text.length <= NAME_LENGTH_MAX
}

/** The `Insurance.` of "4. Insurance. Contractors must …", or a question that opens its paragraph. */
function runInTitleOf(piece: Piece): string[] {
  const [first] = piece.line.pieces
  if (!first || first === piece) return []
  const text = withoutMarker(first)
  return text.endsWith('?') || text.split(' ').length <= 3 ? [text] : []
}

/** The piece, with all that it needs to stay true. */
function neededBy(piece: Piece): Piece[] {
  const { line } = piece
  const own = withProvisos(piece)
  const isProviso = ({ pieces: [opening] }: Line) => opening && PROVISO.test(withoutMarker(opening))
  const siblings = line.parent?.children ?? []
  const next = siblings[siblings.indexOf(line) + 1]
  const introduces = own.some(({ text }) => isLeadIn(text))
  const below = line.children.filter((child) => isProviso(child) || introduces)
  const parent = ancestorsOf(line).at(-1)
  const leadsIn = parent && (isProviso(line) || parent.role === 'item' || isLeadIn(parent.text))
  return [
    ...(leadsIn ? leadInOf(parent) : []),
    ...own,
    ...below.flatMap(wholeOf),
    ...(next && isProviso(next) ? next.pieces : []),
  ]
}

/** A sentence, from the one that it leans on to the last proviso after it. */
function withProvisos(piece: Piece): Piece[] {
  const { pieces } = piece.line
  const leans = (one: Piece) => PROVISO.test(withoutMarker(one)) || CONTINUATION.test(one.text)
  let first = pieces.indexOf(piece)
  let last = first
  while (first > 0 && leans(pieces[first] as Piece)) first--
  while (PROVISO.test(pieces[last + 1]?.text ?? '')) last++
  return pieces.slice(first, last + 1)
}

/** The sentences of a line that introduce the items under it, with their provisos. */
function leadInOf({ pieces }: Line): Piece[] {
  const at = pieces.findLastIndex(({ text }) => isLeadIn(text))
  if (at <= 0) return pieces
  // "Things it covers:" says what "it" is only with the sentence before it.
  const opening = pieces[isName(pieces[at]?.text ?? '') ? at - 1 : at] as Piece
  return pieces.slice(pieces.indexOf(withProvisos(opening)[0] as Piece))
}

/** The whole paragraph of a sentence, with the list that it introduces. */
export function paragraphOf(line: Line): Piece[] {
  return /[:：]$/.test(line.text) ? wholeOf(line) : line.pieces
}

function wholeOf(line: Line): Piece[] {
  return line.role === 'row' ? [] : [...line.pieces, ...line.children.flatMap(wholeOf)]
}

/** The paragraphs that set this one aside: "제1항에도 불구하고 …". */
function overridesOf({ marker }: Line, overrides: readonly Line[]): Piece[] {
  const number = marker.trim().normalize('NFKC')
  return overrides.flatMap(({ text, pieces }) =>
    OVERRIDE.exec(text)?.[1] === number ? pieces : [],
  )
}

function listSpan(
  leadIn: Line | undefined,
  children: readonly Line[],
  heading: string,
): Span | undefined {
  const items = children.filter(({ role }) => role === 'item')
  const [piece] = items[0]?.pieces ?? []
  if (!piece || items.length < 2) return undefined
  // The paragraphs of an article, and the headings of an outline, are numbered but are no list.
  const isOutline = items.filter((item) => item.children.length > 0).length * 2 >= items.length
  const isIntroduced = leadIn !== undefined && isLeadIn(leadIn.text)
  if (
    !isIntroduced &&
    (isOutline ||
      (!leadIn && /^[①(]/.test(piece.text) && (heading === '' || /제\d+조|Article/.test(heading))))
  )
    return undefined
  const introduction = leadIn ? leadInOf(leadIn) : []
  const notes = children.filter(({ role }) => role === 'note')
  return {
    kind: 'list',
    text: items.flatMap(wholeOf).map(withoutMarker).join('\n'),
    label: [...(leadIn ? ancestorsOf(leadIn) : []), ...introduction]
      .map(({ text }) => text)
      .join(' / '),
    piece,
    pieces: [...introduction, ...[...items, ...notes].flatMap(wholeOf)],
  }
}

function faqsOf(lines: readonly Line[], heading: string): Span[] {
  const faqs: Span[] = []
  const add = (question: string, answer: readonly Line[]): void => {
    const pieces = answer.flatMap((line) => line.pieces)
    const text = pieces.map(withoutMarker).join(' ')
    if (pieces[0]) faqs.push({ kind: 'faq', text, label: question, piece: pieces[0], pieces })
  }
  // Many FAQs have no `Q.` and `A.`: a question in bold or in a list of terms, then a paragraph.
  const isUnmarked = ({ role, text }: Line, at: number) => {
    const [before, next] = [lines[at - 1], lines[at + 1]]
    if (!/text|item/.test(role) || !text.endsWith('?') || before?.role === 'question') return false
    return next?.role === 'text' && !next.text.endsWith('?')
  }
  const isQuestion = (line: Line, at: number) =>
    line.role === 'question' ||
    (line.text.endsWith('?') && lines[at + 1]?.role === 'answer') ||
    isUnmarked(line, at)
  const starts = lines.flatMap((line, at) => (isQuestion(line, at) ? at : []))
  for (const [order, at] of starts.entries()) {
    const following = lines.slice(at + 1, starts[order + 1])
    const question = lines[at] as Line
    // With no marks, a second paragraph may be the next entry, put as a statement.
    const isOneParagraph = isUnmarked(question, at)
    const end = following.findIndex(
      ({ role }, place) =>
        role === 'title' || role === 'row' || (isOneParagraph && place > 0 && role === 'text'),
    )
    add(question.text.slice(question.marker.length), following.slice(0, end < 0 ? undefined : end))
  }
  const asked = /^(?:Q|문|질문) ?\d{0,3} ?[.:)] ?(.+)/.exec(heading)?.[1]
  const isAnswer =
    asked !== undefined ||
    (heading.endsWith('?') && lines.flatMap(({ pieces }) => pieces).length <= 2)
  if (starts.length === 0 && isAnswer) {
    add(
      asked ?? heading,
      lines.filter(({ role }) => role !== 'row'),
    )
  }
  return faqs
}

import type { RawBlock } from './draft.js'
import { itemMarkerOf, openedLabel } from './markers.js'

const LENGTH_MAX = 80
const LARGER = 1.14
const TITLE_WITHIN_BLOCKS = 8
const PREAMBLE_BLOCKS_MAX = 50
const SECTION_NUMBER = /^(?:[Ⅰ-Ⅻ]\.?|[IVX]{1,4}\.|\d{1,2}(\.\d{1,2}){0,3}\.?) ?(?=[\p{L}“「])/u
const NOT_A_HEADING = /[.,;。]$|[한된있없이니]다$|\t\d+$|^[(<[※*]|^\P{L}*$|^\d{4} ?[.년]/u

/**
 * Makes headings of short paragraphs that are set larger than the body, or bold and numbered.
 * A rulebook, or a file with heading styles, has its outline already and gains only a title.
 */
export function withVisualHeadings(drafts: readonly RawBlock[]): RawBlock[] {
  const bodySize = bodySizeOf(drafts)
  const labels = drafts.map((draft) =>
    draft.kind === 'table' ? undefined : openedLabel(draft.text),
  )
  const ranks = drafts.map((draft, at) => (labels[at] ? undefined : rankOf(draft, bodySize)))
  const titleAt = titleIndex(drafts, ranks, labels.findIndex(Boolean))
  const articleAt = labels.findIndex((label) => label?.kind === 'article')
  // A report may end with a contract; a rulebook comes to its articles soon.
  const isRulebook = articleAt >= 0 && articleAt < Math.max(PREAMBLE_BLOCKS_MAX, drafts.length / 4)
  const isStyled = drafts.filter((draft) => draft.kind === 'heading').length > 1
  const order = [...new Set(ranks.filter((_, at) => at !== titleAt))].sort(
    (left, right) => (right ?? 0) - (left ?? 0),
  )

  // A title may be typed as two paragraphs.
  const second =
    titleAt >= 0 && ranks[titleAt + 1] === ranks[titleAt] ? drafts[titleAt + 1] : undefined
  const isTitleRest = second && second.kind !== 'table' && second.page === drafts[titleAt]?.page
  return drafts.flatMap((draft, at): RawBlock | RawBlock[] => {
    if (draft === second && isTitleRest) return []
    if (draft.kind === 'heading' && titleAt >= 0) return { ...draft, level: draft.level + 1 }
    if (draft.kind === 'table' || ranks[at] === undefined) return draft
    if (at === titleAt) {
      const text = isTitleRest ? `${draft.text} ${second.text}` : draft.text
      return { ...draft, kind: 'heading', level: 1, text }
    }
    if (isRulebook || isStyled || (articleAt >= 0 && at > articleAt)) return draft
    return { ...draft, kind: 'heading', level: order.indexOf(ranks[at]) + 2 }
  })
}

function bodySizeOf(drafts: readonly RawBlock[]): number {
  const lengths = new Map<number, number>()
  for (const draft of drafts) {
    if (draft.kind === 'table' || !draft.textStyle) continue
    lengths.set(draft.textStyle.size, (lengths.get(draft.textStyle.size) ?? 0) + draft.text.length)
  }
  return [...lengths].sort((left, right) => right[1] - left[1])[0]?.[0] ?? 0
}

/** Higher for a more prominent heading; undefined for what is none. */
function rankOf(draft: RawBlock, bodySize: number): number | undefined {
  if (draft.kind === 'table' || !draft.textStyle) return undefined
  const { text, textStyle } = draft
  if (text.length > LENGTH_MAX || text.length < 2 || NOT_A_HEADING.test(text)) return undefined
  const number = SECTION_NUMBER.exec(text)?.[0]
  if (!number && itemMarkerOf(text) && !/^[□■]/.test(text)) return undefined
  const isNumbered =
    number && (textStyle.size > bodySize || (textStyle.bold && textStyle.size === bodySize))
  if (textStyle.size < bodySize * LARGER && !isNumbered) return undefined
  return textStyle.size - (number?.match(/\d+/g)?.length ?? 0) / 1000
}

function titleIndex(
  drafts: readonly RawBlock[],
  ranks: readonly (number | undefined)[],
  firstLabelAt: number,
): number {
  let best = -1
  for (const [at, draft] of drafts.slice(0, TITLE_WITHIN_BLOCKS).entries()) {
    if (draft.kind === 'heading' && draft.level === 1 && at === 0) return -1
    if (at === firstLabelAt || draft.kind === 'heading') break
    if (draft.kind === 'table' || SECTION_NUMBER.test(draft.text)) continue
    if ((ranks[at] ?? 0) > (ranks[best] ?? 0)) best = at
  }
  // A size that recurs throughout belongs to the section headings.
  return ranks.filter((rank, at) => rank === ranks[best] && at > best + 1).length > 1 ? -1 : best
}

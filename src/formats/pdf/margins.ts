import { openedLabel } from '../structure/markers.js'
import { quantile } from './lines.js'
import type { Item, Page } from './types.js'

// Shares of the page's height, from its top or its bottom.
const OUTER_BAND = 0.06
const BAND = { line: 0.15, table: 0.22 }
const ITEMS_MAX = 4
const PAGE_NUMBER =
  /^(?:page |p\. ?)?(?:\d{1,4}|[ivx]{1,5})(?: ?(?:\/|of) ?\d{1,4})?(?: ?쪽| ?페이지)?$/i
/** Also found inside a sheet that holds two printed pages. */
const DASHED_PAGE_NUMBER = /^[-–—] ?(?:\d{1,4}(?: ?\/ ?\d{1,4})?|[ivx]{1,5}) ?[-–—]$/i

/** Takes out page numbers, and what recurs at the top or the bottom of pages. */
export function withoutMargins(pages: readonly Page[]): { pages: Page[]; margins: string[] } {
  const counts = new Map<string, number>()
  for (const page of pages) {
    const keys = setApart(page).flatMap((item) => readingsOf(item, page).map(({ key }) => key))
    for (const key of new Set(keys)) counts.set(key, (counts.get(key) ?? 0) + 1)
  }
  const countMin = pages.length > 4 ? 3 : 2
  const margins = new Set<string>()

  const isMargin = (item: Item, page: Page, isOutermost: boolean): boolean => {
    if (item.kind === 'line' && DASHED_PAGE_NUMBER.test(item.text)) return true
    if (depthOf(item, page) > BAND[item.kind]) return false
    const [reading] = readingsOf(item, page)
      .map((one) => ({ ...one, count: counts.get(one.key) ?? 0 }))
      .sort((one, other) => other.count - one.count)
    if (!reading || reading.count < countMin) {
      return item.kind === 'line' && isOutermost && PAGE_NUMBER.test(item.text)
    }
    margins.add(reading.text)
    return true
  }
  return {
    pages: pages.map((page) => {
      const apart = setApart(page)
      return {
        ...page,
        items: page.items.filter((item) => !isMargin(item, page, apart.includes(item))),
      }
    }),
    margins: [...margins],
  }
}

/** How far in from the nearer end of the page an item reaches. */
function depthOf(item: Item, { height }: Page): number {
  return Math.min(item.bottom, height - item.top) / height
}

/** The outermost items that a gap, or the page's margin, parts from its text. */
function setApart(page: Page): Item[] {
  const items = page.items.toSorted((one, other) => one.top - other.top)
  const gapBetween = (one: Item, other: Item) =>
    Math.max(one.top - other.bottom, other.top - one.bottom)
  const gaps = items.slice(1).map((item, at) => gapBetween(item, items[at] as Item))
  const usualGap = gaps.length > ITEMS_MAX ? quantile(gaps, 0.5) : 10

  return [items, items.toReversed()].flatMap((inwards) => {
    const outer = inwards
      .slice(0, ITEMS_MAX)
      .filter((item) => depthOf(item, page) <= BAND[item.kind])
      .filter((item) => item.top < page.height / 2 === (inwards === items))
    const last = outer.findLastIndex((item, at) => {
      const next = inwards[at + 1]
      if (item.kind === 'table' || depthOf(item, page) <= OUTER_BAND) return true
      // The end of a short page's text parts nothing from it.
      if (!next) return at === 0
      const isUnlike = next.kind === 'table' || item.size < next.size
      return isUnlike || gapBetween(item, next) > usualGap + item.size * 0.6
    })
    return outer.slice(0, last + 1)
  })
}

/** An item as it is, and with each of its numbers in turn taken for the page's number. */
function readingsOf(item: Item, page: Page): { key: string; text: string }[] {
  const lines = item.kind === 'line' ? [item] : item.cells.flatMap((cell) => cell.lines)
  const text = lines.map((line) => line.text).join(' ')
  const label = openedLabel(text)
  if (label?.kind === 'article' || text.length > 500) return []
  const place = `${item.top < page.height / 2} ${Math.round(lines[0]?.size ?? 0)}`
  const readings = [{ key: `${place} ${text}`, text }]
  for (const { 0: number, index } of label ? [] : text.matchAll(/\d+/g)) {
    const after = text.slice(index + number.length)
    // `3일` and `제3호` count something else.
    if (/^(?!쪽|페이지|면)\p{L}/u.test(after)) continue
    const rest = `${text.slice(0, index)} ${after.replace(/^ ?(?:\/|of) ?\d+/, '')}`
    const key = `${place} ${Number(number) - item.page} ${rest.replace(/\s/g, '')}`
    readings.push({ key, text: rest })
  }
  return readings
}

import { hashOfRange } from './size.js'
import { Joint, type Limits, type Unit } from './units.js'

const OPENING_LENGTH = 24
/** A group smaller than this share of `packSize` says too little alone. */
const SCRAP_SHARE = 0.2

/**
 * Groups neighbouring units into chunks, so that an edit changes as few chunks as possible.
 *
 * A joint is the boundary between two units, and closing it merges the groups on its two sides.
 * Joints close from the weakest up, wherever the two sides fit together. Packing from left to right
 * would let one inserted sentence shift every later boundary, so equal joints close in the order of
 * a hash of the words after them.
 *
 * A joint that stays open seals the groups on both sides: they take in only very small groups
 * (scraps) from then on. That stops an edit from setting off a chain of regrouping, and keeps the
 * tail of a long list from joining the next 항.
 */
export function pack(text: string, units: readonly Unit[], limits: Limits): Unit[][] {
  // For the first and the last unit of each group: the group's other end, its size, its seal.
  const otherEnd = units.map((_, at) => at)
  const sizes = units.map((unit) => unit.size)
  const sealed = units.map(() => false)

  for (const { at, joint } of closingOrder(text, units)) {
    const [first, last] = [otherEnd[at - 1] as number, otherEnd[at] as number]
    const [left, right] = [sizes[at - 1] as number, sizes[at] as number]
    const isScrap = Math.min(left, right) < limits.packSize * SCRAP_SHARE
    const isWithinBlock = joint === Joint.leadIn || isLined(units[at], units[at - 1])
    const gap = Math.max(0, (units[at] as Unit).start - (units[at - 1] as Unit).end)
    const size = left + gap + right
    const isSealed = sealed[at - 1] === true || sealed[at] === true
    const staysOpen =
      size > (isScrap || isWithinBlock ? limits.size : limits.packSize) || (isSealed && !isScrap)
    sealed[first] = isSealed || staysOpen
    sealed[last] = isSealed || staysOpen
    if (staysOpen) {
      sealed.fill(true, at - 1, at + 1)
      continue
    }
    otherEnd[first] = last
    otherEnd[last] = first
    sizes[first] = size
    sizes[last] = size
  }

  const groups: Unit[][] = []
  for (let first = 0; first < units.length; first = (otherEnd[first] as number) + 1) {
    groups.push(units.slice(first, (otherEnd[first] as number) + 1))
  }
  return groups
}

function isLined(unit: Unit | undefined, previous: Unit | undefined): boolean {
  const kind = unit?.span.kind
  return unit?.span === previous?.span && (kind === 'table' || kind === 'code')
}

function closingOrder(text: string, units: readonly Unit[]): { at: number; joint: Joint }[] {
  return units
    .slice(1)
    .map((unit, before) => {
      // Numbers are what amendments and renumbering change most, so they count last.
      const opening = text.slice(unit.start, Math.min(unit.end, unit.start + OPENING_LENGTH * 2))
      const words = opening.replace(/[\d\s.,①-⑳]/g, '').slice(0, OPENING_LENGTH / 2)
      return {
        at: before + 1,
        joint: isLeadIn(text, units[before] as Unit, unit) ? Joint.leadIn : unit.joint,
        byWords: hashOfRange(words, 0, words.length),
        byOpening: hashOfRange(opening, 0, Math.min(opening.length, OPENING_LENGTH)),
        byWhole: hashOfRange(text, unit.start, unit.end),
      }
    })
    .sort(
      (left, right) =>
        left.joint - right.joint ||
        left.byWords - right.byWords ||
        left.byOpening - right.byOpening ||
        left.byWhole - right.byWhole,
    )
}

/** Whether `previous` introduces the list, table or code that `unit` starts. */
function isLeadIn(text: string, previous: Unit, unit: Unit): boolean {
  if (previous.span.kind === 'table' || previous.span.kind === 'code') return false
  if (unit.span.kind === 'table' || unit.span.kind === 'code') return true
  return text[previous.end - 1] === ':' || (unit.joint < previous.joint && unit.joint > Joint.line)
}

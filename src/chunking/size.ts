/**
 * Sizes are in characters of Korean prose, spaces and punctuation included. A Latin letter counts
 * for less, so that a chunk holds about as many tokens, and as much meaning, in either language.
 * Both weights are exact in binary, so a sum does not depend on its order.
 */
const WIDE = 1.25
const NARROW = 0.40625
const FIRST_WIDE_CODE = 0x1100

export interface TextRange {
  readonly start: number
  readonly end: number
}

function sizeAt(text: string, offset: number): number {
  return text.charCodeAt(offset) >= FIRST_WIDE_CODE ? WIDE : NARROW
}

export function sizeOf(text: string, { start, end }: TextRange): number {
  let size = 0
  for (let at = start; at < end; at++) size += sizeAt(text, at)
  return size
}

/** The furthest offset from `from` towards `bound`, in either direction, within `size`. */
export function reach(text: string, from: number, bound: number, size: number): number {
  const step = bound < from ? -1 : 1
  let at = from
  for (let left = size; at !== bound; at += step) {
    left -= sizeAt(text, step > 0 ? at : at - 1)
    if (left < 0) break
  }
  return at
}

export function splitsSurrogatePair(text: string, offset: number): boolean {
  return (text.charCodeAt(offset) & 0xfc00) === 0xdc00
}

/** The start of `text`, up to `size`. */
export function clip(text: string, size: number): string {
  const end = reach(text, 0, text.length, size)
  return text.slice(0, splitsSurrogatePair(text, end) ? end - 1 : end).trimEnd()
}

/** FNV-1a with a final mix. Part of the chunker's version: it decides where boundaries fall. */
export function hashOfRange(text: string, start: number, end: number): number {
  let hash = 0x811c9dc5
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193)
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b)
  return (hash ^ (hash >>> 13)) >>> 2
}

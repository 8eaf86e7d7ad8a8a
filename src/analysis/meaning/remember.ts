const TEXTS_MAX = 4_000
const TEXT_LENGTH_MAX = 1_000

/** Keeps a pure function's results for recent short texts: the same rules are read again and again. */
export function remembering<T>(analyse: (text: string) => T): (text: string) => T {
  const known = new Map<string, T>()
  return (text) => {
    if (text.length > TEXT_LENGTH_MAX) return analyse(text)
    const kept = known.get(text)
    if (kept !== undefined) return kept
    if (known.size >= TEXTS_MAX) known.clear()
    // A slice would keep the whole text that it was cut from alive.
    const copy = structuredClone(text)
    const result = analyse(copy)
    known.set(copy, result)
    return result
  }
}

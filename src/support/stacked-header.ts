/** Whether a cell holds a number. A year does not count, since it often names a column. */
export function isNumber(cell: string): boolean {
  return /^(?!(?:19|20)\d\d$)[^\p{L}\d]*\d\P{L}*(?:[천만억]?원)?$/u.test(cell)
}

/**
 * The column names of a header with merged cells, which CSV saves as empty ones: `직급,숙박비,`
 * over `,서울,지방`. Undefined where the two rows are not that.
 */
export function stackedNames(
  upper: readonly string[],
  lower: readonly string[],
): string[] | undefined {
  const isSplit = (at: number): boolean => Boolean(lower[at] && lower[at + 1] && !upper[at + 1])
  const groupAt = upper.findIndex((name, at) => name && isSplit(at))
  const isHeld = upper.some((name, at) => name && !lower[at])
  // A title alone starts at the table's edge, and a group's name does not.
  const isInset = lower.slice(0, groupAt).some(Boolean) && !upper.slice(0, groupAt).some(Boolean)
  if (groupAt < 0 || !(isHeld || isInset) || lower.some(isNumber)) return undefined

  let group = ''
  return Array.from({ length: Math.max(upper.length, lower.length) }, (_, at) => {
    const [own = '', part = ''] = [upper[at], lower[at]]
    if (own || !part) group = part && own
    return `${own || group} ${part}`.trim()
  })
}

import leven from 'leven'

/** The name that a mistyped one most likely stands for, if any is close. */
export function nearestName(written: string, names: readonly string[]): string | undefined {
  const typed = lettersOf(written)
  const [nearest] = names
    .map((name) => ({ name, known: lettersOf(name) }))
    .map(({ name, known }) => ({ name, known, distance: leven(typed, known) }))
    .filter(
      ({ known, distance }) =>
        distance <= Math.max(1, known.length / 3) ||
        (typed.length > 2 && (known.includes(typed) || typed.includes(known))),
    )
    .sort((left, right) => left.distance - right.distance)
  return nearest?.name
}

/** Whether they differ by at most one letter that is added, dropped, changed or swapped with the next. */
export function isOneSlipFrom(written: string, name: string): boolean {
  if (Math.abs(written.length - name.length) > 1) return false
  if (leven(written, name) <= 1) return true
  const at = [...name].findIndex((letter, place) => letter !== written[place])
  return written === name.slice(0, at) + name.charAt(at + 1) + name.charAt(at) + name.slice(at + 2)
}

export function lettersOf(name: string): string {
  return name
    .slice(0, 100)
    .toLowerCase()
    .replace(/[\s_-]/g, '')
}

export const DAY_MS = 86_400_000
/** The most that a caller may give as a number of days. */
export const DAYS_MAX = 36_500

export function isoTime(timeMs: number): string
export function isoTime(timeMs: number | null): string | null
export function isoTime(timeMs: number | null): string | null {
  return timeMs === null ? null : new Date(timeMs).toISOString()
}

/** Machines that share a catalog may differ by this much before one's clock counts as wrong. */
export const CLOCK_SKEW_MS = 5 * 60_000

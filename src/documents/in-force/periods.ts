import type { ActivationRow } from '../../catalog/tables.js'
import { dayOf } from '../../catalog/timeline.js'

/** When a revision applies. Days are the tenant's, as YYYY-MM-DD. */
export interface InForce {
  /** As of today, whichever day was asked about. */
  readonly state: 'current' | 'past' | 'future'
  /** Its effective date, or else the day on which it was activated. */
  readonly from: string
  /** The day on which other wording takes its place, if that is known. */
  readonly until: string | null
}

export interface Period extends Pick<InForce, 'from' | 'until'> {
  readonly activation: ActivationRow
}

/** The tenant's day, and the time zone of its days; null for the machine's. */
export interface Calendar {
  readonly today: string
  readonly timeZone: string | null
}

/**
 * An activation's effective day, or else the day on which it happened. That is never after today: a
 * revision activated while the clock ran ahead is in force already.
 */
export function firstDayOf(
  { effective_day, activated_at }: Pick<ActivationRow, 'effective_day' | 'activated_at'>,
  { today, timeZone }: Calendar,
): string {
  if (effective_day !== null) return effective_day
  const day = dayOf(activated_at, timeZone)
  return day < today ? day : today
}

/** Oldest first. A day belongs to the activation published last among those whose day has come. */
export function periodsOf(timeline: readonly ActivationRow[], calendar: Calendar): Period[] {
  const periods: Period[] = []
  let until: string | null = null
  for (const activation of timeline.toReversed()) {
    const from = firstDayOf(activation, calendar)
    if (until !== null && from >= until) continue
    if (activation.cause !== 'deletion') periods.push({ activation, from, until })
    until = from
  }
  return periods.reverse()
}

export function covers({ from, until }: Pick<InForce, 'from' | 'until'>, day: string): boolean {
  return from <= day && (until === null || day < until)
}

export function seenFrom(today: string, { from, until }: Pick<InForce, 'from' | 'until'>): InForce {
  if (from > today) return { state: 'future', from, until }
  return { state: until !== null && until <= today ? 'past' : 'current', from, until }
}

/** The earliest of some days, of which null stands for never. */
export function earliest(days: readonly (string | null | undefined)[]): string | null {
  return days.reduce<string | null>((min, day) => (day && (!min || day < min) ? day : min), null)
}

import { groupBy } from '../support/collections.js'
import type { ActivationRow } from './tables.js'
import type { Database } from './types.js'

/** Each document's activations, oldest first. */
export async function readTimelines(
  db: Database,
  tenant: string,
  sourceKeys: readonly string[],
): Promise<Map<string, ActivationRow[]>> {
  if (sourceKeys.length === 0) return new Map()
  const rows = await db
    .selectFrom('activations')
    .selectAll()
    .where('tenant', '=', tenant)
    .where('source_key', 'in', sourceKeys)
    .execute()
  rows.sort((left, right) => left.ordinal - right.ordinal)
  return groupBy(rows, (row) => row.source_key)
}

export function nextOrdinal(timeline: readonly ActivationRow[]): number {
  return (timeline.at(-1)?.ordinal ?? 0) + 1
}

/**
 * The activations that are ever in force, in the order in which they take over. On any day, that
 * is the one published last among those whose date has come; a deletion ends all before it.
 */
function succession(timeline: readonly ActivationRow[]): ActivationRow[] {
  const activations: ActivationRow[] = []
  for (const activation of timeline.toReversed()) {
    if (activation.cause === 'deletion') break
    const overtakenOn = activations[0]?.effective_day
    const day = activation.effective_day
    if (!overtakenOn || day === null || day < overtakenOn) activations.unshift(activation)
    if (day === null) break
  }
  return activations
}

/**
 * The activation in force on a day, followed by those announced for later days. If none is in force
 * yet, the list starts with the first that will be.
 */
export function fromDay(timeline: readonly ActivationRow[], day: string): ActivationRow[] {
  const activations = succession(timeline)
  const inForce = activations.findLastIndex(({ effective_day }) => (effective_day ?? day) <= day)
  return activations.slice(Math.max(inForce, 0))
}

const dayFormats = new Map<string | null, Intl.DateTimeFormat>()

/** The calendar day of an instant, in a time zone or else the machine's. */
export function dayOf(timeMs: number, timeZone: string | null): string {
  let format = dayFormats.get(timeZone)
  if (!format) {
    // Swedish writes dates as YYYY-MM-DD.
    format = new Intl.DateTimeFormat('sv-SE', timeZone ? { timeZone } : {})
    dayFormats.set(timeZone, format)
  }
  return format.format(timeMs)
}

import { dayOf } from '../../catalog/timeline.js'
import type { Database } from '../../catalog/types.js'
import { parseDay } from '../../policy/dates.js'
import { UsageError } from '../../support/errors.js'
import { readHistoryHorizon } from '../history/horizon.js'

export function checkDay(written: unknown): string {
  const day = typeof written === 'string' ? parseDay(written) : undefined
  if (day) return day
  throw new UsageError('DATE_INVALID', `"${String(written).slice(0, 40)}" is not one clear day.`, {
    hint: 'Write the year first, as in 2026-03-01.',
  })
}

export async function refuseBeforeRetention(
  db: Database,
  tenant: string,
  day: string,
  timeZone: string | null,
): Promise<void> {
  const horizon = await readHistoryHorizon(db, tenant)
  const firstDay = horizon === null ? day : dayOf(horizon, timeZone)
  if (day >= firstDay) return
  throw new UsageError(
    'BEFORE_RETENTION',
    `Retention has removed revisions from before ${firstDay}, so ${day} cannot be searched.`,
    { hint: `Ask about ${firstDay} or later, or restore a backup into another catalog.` },
  )
}

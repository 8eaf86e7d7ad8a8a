import type { TenantOptions } from '../config/call-options.js'
import { checkCount } from '../search/query.js'
import { DAY_MS, DAYS_MAX } from '../support/time.js'
import type { Workspace } from '../workspace/workspace.js'

/** What a report on the recent past takes. */
export interface PeriodOptions extends TenantOptions {
  /** How far to look back; 30 by default. */
  readonly days?: number | undefined
}

/** In milliseconds since 1970. */
export function startOf(workspace: Workspace, { days = 30 }: PeriodOptions): number {
  return Math.round(workspace.now() - checkCount('The number of days', days, DAYS_MAX) * DAY_MS)
}

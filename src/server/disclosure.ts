// Why a service behind the server failed can name its host or quote its reply. Only an admin is told.
import type { Degradation } from '../search/types.js'

export const CAUSE_WITHHELD = {
  message: 'A service behind the server failed.',
  hint: 'Try again later. If it lasts, have an operator run `jeongbon doctor`.',
} as const

/** A search's or an answer's result, as this caller may see it. */
export function disclosed<Result extends { readonly degraded: readonly Degradation[] }>(
  result: Result,
  { admin }: { readonly admin: boolean },
): Result {
  if (admin) return result
  const message = `This result went without that part. ${CAUSE_WITHHELD.hint}`
  return { ...result, degraded: result.degraded.map(({ part, code }) => ({ part, code, message })) }
}

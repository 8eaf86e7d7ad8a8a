import type { ActivationRow, DocumentRow, RevisionRow } from '../../catalog/tables.js'
import { fromDay } from '../../catalog/timeline.js'
import { revisionsNamedBy } from '../check/content.js'

/** What ended at or before these times may go. Left out, it is kept for good. */
export interface Cutoffs {
  readonly history?: { readonly timeMs: number; readonly day: string } | undefined
  readonly deletedMs?: number | undefined
}

/** A document under one of its names. */
export interface RetainedName {
  readonly document: DocumentRow
  /** All of its names, this one included. */
  readonly names: readonly DocumentRow[]
  readonly timeline: readonly ActivationRow[]
  readonly revisions: readonly Pick<RevisionRow, 'id' | 'created_at'>[]
  /** Whether an index has yet to catch up with it. */
  readonly isBusy: boolean
}

export interface Expiry {
  readonly document: DocumentRow
  /** Whether the document goes as a whole, with its tombstone. */
  readonly isWhole: boolean
  /** The activations below this ordinal go. */
  readonly firstOrdinal: number
  readonly revisions: readonly string[]
  /** History is incomplete before this time once they have gone; 0 if none of it goes. */
  readonly horizonMs: number
}

export function isHeld({ names }: RetainedName): boolean {
  return names.some((row) => row.legal_hold !== null)
}

/**
 * What retention removes under one name. The old name of a moved document expires as history
 * (`historyDays`) while the document exists, and with it (`deletedDays`) once that is deleted.
 */
export function planExpiry(retained: RetainedName, { history, deletedMs }: Cutoffs): Expiry {
  const { document, names, timeline, revisions } = retained
  const nothing = { document, isWhole: false, firstOrdinal: 0, revisions: [], horizonMs: 0 }
  if (isHeld(retained) || retained.isBusy) return nothing

  const livesOn = names.some((row) => row.listed)
  const endedAt = Math.max(...(livesOn ? [document] : names).map((row) => row.deleted_at ?? 0))
  if (!document.listed && endedAt <= ((livesOn ? history?.timeMs : deletedMs) ?? -1)) {
    // Searches as of a date never show a deleted document, so removing one loses no history. The
    // exception is an edition between two others, whose first day is when the earlier one ended.
    const isHistory = livesOn || Boolean(document.supersedes && document.superseded_by)
    const horizonMs = isHistory && timeline.length > 0 ? (document.deleted_at ?? 0) : 0
    return { ...nothing, isWhole: true, revisions: revisions.map(({ id }) => id), horizonMs }
  }
  if (!history) return nothing

  const old = timeline.filter((row) => row.activated_at <= history.timeMs)
  const firstOrdinal = (fromDay(old, history.day)[0] ?? old.at(-1))?.ordinal ?? 0
  const kept = timeline.filter(({ ordinal }) => ordinal >= firstOrdinal)
  const needed = new Set([...revisionsNamedBy(document), ...kept.map((row) => row.revision_id)])
  return {
    ...nothing,
    firstOrdinal,
    revisions: revisions
      .filter(({ id, created_at }) => !needed.has(id) && created_at <= history.timeMs)
      .map(({ id }) => id),
    horizonMs: kept.length < timeline.length ? history.timeMs : 0,
  }
}

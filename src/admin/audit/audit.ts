import { flushLog } from '../../answers/log/writer.js'
import { readTenant } from '../../catalog/tenants.js'
import type { Database } from '../../catalog/types.js'
import { checkDay } from '../../documents/in-force/as-of.js'
import { catchUpWithToday } from '../../documents/in-force/catch-up.js'
import { timeZoneOf } from '../../documents/in-force/promote.js'
import type { DocumentName } from '../../documents/lineage.js'
import { checkCount } from '../../search/query.js'
import { unique } from '../../support/collections.js'
import { isoTime } from '../../support/time.js'
import type { Workspace } from '../../workspace/workspace.js'
import { type Amendments, readAmendments } from './amendments.js'

const ENTRIES_MAX = 100_000

export interface AuditOptions {
  /** An amendment, by the start of its revision's id: only what it changes, announced or in force. */
  readonly revision?: string | undefined
  /** Only answers given on this day or later. */
  readonly since?: string | undefined
  /** 100,000 by default and at most. */
  readonly limit?: number | undefined
}

/** One answer, and one clause that it cited. */
export interface AuditEntry {
  readonly answerId: string
  readonly askedAt: string
  /** Null unless the caller gave one and `answers.log.askers` was on. */
  readonly asker: string | null
  readonly question: string
  readonly answer: string
  /** What was cited. */
  readonly document: string
  readonly revisionId: string
  readonly clause: string
  readonly oldText: string
  /** Null where the clause or its document is gone. */
  readonly newText: string | null
  /** The first day without the old wording. It precedes `askedAt` where a change is backdated. */
  readonly changedOn: string
}

export interface Audit {
  readonly connector: string
  readonly document: string
  /** Newest first. */
  readonly entries: readonly AuditEntry[]
  /** Whether there are more than `limit`. */
  readonly isCut: boolean
}

export async function audit(
  workspace: Workspace,
  name: DocumentName,
  options: AuditOptions,
): Promise<Audit> {
  const limit = checkCount('The limit', options.limit ?? ENTRIES_MAX, ENTRIES_MAX)
  const since = options.since === undefined ? '' : checkDay(options.since)
  await flushLog(workspace)
  const today = await catchUpWithToday(workspace, name.tenant)
  return workspace.catalog.read(async (db) => {
    const timeZone = timeZoneOf(workspace, await readTenant(db, name.tenant))
    const amendments = await readAmendments(db, name, options.revision, { today, timeZone })
    const entries = await readEntries(workspace, db, name.tenant, amendments, since, limit + 1)
    const { connector, document_id: document } = amendments.document
    return { connector, document, entries: entries.slice(0, limit), isCut: entries.length > limit }
  })
}

async function readEntries(
  { context }: Workspace,
  db: Database,
  tenant: string,
  { names, kept, changeOf }: Amendments,
  since: string,
  limit: number,
): Promise<AuditEntry[]> {
  const cited = await db
    .selectFrom('answer_citations as cited')
    .innerJoin('answer_log as log', (join) =>
      join.onRef('log.tenant', '=', 'cited.tenant').onRef('log.id', '=', 'cited.answer_id'),
    )
    .select(['answer_id', 'source_key', 'revision_id', 'section_start', 'asked_at', 'day'])
    .where('cited.tenant', '=', tenant)
    .where('lineage', 'in', unique(names.map(({ lineage }) => lineage)))
    .where('day', '>=', since)
    .where('as_of', 'is', null)
    .orderBy('asked_at', 'desc')
    .orderBy('ordinal')
    .execute()

  const lost = unique(cited.flatMap((row) => (kept.has(row.revision_id) ? [] : row.answer_id)))
  if (lost.length > 0) {
    context.onNotice?.(
      `Answers left out, since the revisions that they cited are no longer kept: ${lost.length}.`,
    )
  }

  const outdated = new Map<string, Omit<AuditEntry, 'asker' | 'question' | 'answer'>>()
  const ids = new Map(names.map((row) => [row.source_key, row.document_id]))
  for (const row of cited) {
    if (outdated.size === limit) break
    if (!kept.has(row.revision_id)) continue
    const change = await changeOf(row.revision_id, row.section_start, row.day)
    if (!change) continue
    const { start, ...wording } = change
    outdated.set(`${row.answer_id} ${row.revision_id} ${start}`, {
      answerId: row.answer_id,
      askedAt: isoTime(row.asked_at),
      document: ids.get(row.source_key) ?? '',
      revisionId: row.revision_id,
      ...wording,
    })
  }

  const entries = [...outdated.values()]
  const answers = await db
    .selectFrom('answer_log')
    .select(['id', 'asker', 'question', 'answer'])
    .where('tenant', '=', tenant)
    .where('id', 'in', unique(entries.map(({ answerId }) => answerId)))
    .execute()
  const byId = new Map(answers.map((row) => [row.id, row]))
  return entries.map((entry) => {
    const { asker = null, question = '', answer } = byId.get(entry.answerId) ?? {}
    return { ...entry, asker, question, answer: answer ?? '' }
  })
}

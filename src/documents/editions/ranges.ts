import { readConnectors } from '../../catalog/connectors.js'
import { isLive } from '../../catalog/documents.js'
import type { DocumentRow } from '../../catalog/tables.js'
import { readTenant } from '../../catalog/tenants.js'
import type { Database } from '../../catalog/types.js'
import { parseConnectorSettings } from '../../connectors/settings.js'
import { sourceKeyOf } from '../../identity/ids.js'
import { groupBy, unique } from '../../support/collections.js'
import type { Workspace } from '../../workspace/workspace.js'
import { commitChanges, type DocumentChange } from '../commit.js'
import { type DocumentTimeline, readDocumentTimelines } from '../history/timelines.js'
import { type Calendar, earliest, periodsOf } from '../in-force/periods.js'
import { inForce, noteClock, timeZoneOf, todayOf } from '../in-force/promote.js'
import {
  configuredPairs,
  type EditionLink,
  idsIn,
  inheritedIn,
  meaningsOf,
  reachedFrom,
} from './supersedes.js'

type EditionRange = Pick<DocumentRow, 'superseded_by' | 'serves_from' | 'serves_until'>

/** The documents that name an earlier edition, or are bounded by another one. */
export function editionRows(db: Database, tenant: string) {
  return db
    .selectFrom('documents')
    .where('tenant', '=', tenant)
    .where((row) =>
      row(row.fn.coalesce('supersedes', 'superseded_by', 'serves_from'), 'is not', null),
    )
}

/** The timelines of all editions, and of the documents that they supersede. */
export async function readEditionTimelines(
  db: Database,
  tenant: string,
): Promise<Map<string, DocumentTimeline>> {
  const rows = await editionRows(db, tenant).selectAll().execute()
  if (rows.length === 0) return new Map()
  const meant = rows.flatMap((row) => [
    ...idsIn(row.supersedes).flatMap((id) => meaningsOf(row, id)),
    ...inheritedIn(row.supersedes).map(({ sourceKey }) => sourceKey),
  ])
  return readDocumentTimelines(db, tenant, [...rows.map((row) => row.source_key), ...meant])
}

/**
 * The documents that a document's published `supersedes` points to. If an id names a live document,
 * links inherited through that id from a purged one are ignored.
 */
export function linksOf(
  document: DocumentRow,
  editions: ReadonlyMap<string, DocumentTimeline>,
): EditionLink[] {
  const inherited = inheritedIn(document.supersedes)
  return idsIn(document.supersedes).flatMap((id) => {
    const sourceKey = meaningsOf(document, id).find((key) => editions.has(key))
    const own = sourceKey ? [{ id, sourceKey }] : []
    const named = editions.get(sourceKey ?? '')
    if (named && isLive(named.document)) return own
    return [...own, ...inherited.filter((link) => link.id === id)]
  })
}

/**
 * Works out from the published `supersedes` on which days each edition serves. It belongs in the
 * transaction that publishes such a value, so that two editions are never served together. Without
 * `mayRevive` a retired edition stays retired, since its later one may be halfway through a move:
 * deleted under the old name, and not yet added under the new.
 */
export async function settleEditions(
  workspace: Workspace,
  db: Database,
  tenant: string,
  { mayRevive = true } = {},
): Promise<void> {
  const editions = await readEditionTimelines(db, tenant)
  if (editions.size === 0) return
  const tenantRow = await readTenant(db, tenant)
  const today = todayOf(workspace, tenantRow)
  const ranges = rangesOf(editions, { today, timeZone: timeZoneOf(workspace, tenantRow) })
  const configured = await readConfigured(db, tenant)

  const changed = [...ranges].flatMap(([{ document, timeline }, range]): DocumentChange[] => {
    const isSame = Object.entries(range).every(
      ([key, day]) => document[key as 'serves_from'] === day,
    )
    const isRevived = document.superseded_by !== null && range.superseded_by === null
    if (isSame || (isRevived && (!mayRevive || configured.has(document.source_key)))) return []
    const own = timeline.filter((row) => row.source_key === document.source_key)
    return [{ before: document, after: { ...document, ...range, ...inForce(own, today, range) } }]
  })
  await commitChanges(db, changed)
  if (changed.length > 0) await noteClock(workspace, db, tenant)
}

/**
 * A deleted edition retires nothing by itself, but still links its neighbours: if C supersedes B
 * and B supersedes A, then A stays retired after B is deleted.
 */
function rangesOf(
  editions: ReadonlyMap<string, DocumentTimeline>,
  calendar: Calendar,
): Map<DocumentTimeline, EditionRange> {
  const all = unique(editions.values())
  const links = all.flatMap((later) =>
    linksOf(later.document, editions).flatMap(({ sourceKey }) => {
      const named = editions.get(sourceKey)
      return named && named !== later ? { later, earlier: named } : []
    }),
  )
  const [byEarlier, byLater] = [groupBy(links, (l) => l.earlier), groupBy(links, (l) => l.later)]
  const laterOf = (edition: DocumentTimeline): DocumentTimeline[] =>
    (byEarlier.get(edition) ?? []).map(({ later }) => later)
  const earlierOf = (edition: DocumentTimeline): DocumentTimeline[] =>
    (byLater.get(edition) ?? []).map(({ earlier }) => earlier)
  const anyLive = (some: Iterable<DocumentTimeline>) =>
    [...some].some(({ document }) => isLive(document))
  const starts = new Map(
    all.map((edition) => [edition, periodsOf(edition.timeline, calendar)[0]?.from]),
  )
  const retiring = new Set(
    [...byLater.keys()].filter(
      (edition) => anyLive([edition]) || anyLive(reachedFrom(edition, laterOf)),
    ),
  )

  const ranges = new Map<DocumentTimeline, EditionRange>()
  for (const edition of all) {
    const later = reachedFrom(edition, laterOf)
    // When "A supersedes B" is corrected to "B supersedes A", both are published for a moment.
    // Leave the editions of such a cycle as they are.
    if (later.has(edition)) continue
    const isRetiring = (one: DocumentTimeline): boolean => retiring.has(one)
    const next = laterOf(edition).filter(isRetiring)
    const waits = anyLive(reachedFrom(edition, earlierOf))
    ranges.set(edition, {
      superseded_by: next.map(({ document }) => document.source_key).sort()[0] ?? null,
      serves_from: (waits && starts.get(edition)) || null,
      serves_until: earliest([...later].filter(isRetiring).map((one) => starts.get(one))),
    })
  }
  return ranges
}

/** What the configuration calls superseded stays so, even if its later edition is mistyped there. */
async function readConfigured(db: Database, tenant: string): Promise<Set<string>> {
  const keys = (await readConnectors(db, tenant)).flatMap(({ name, settings }) =>
    configuredPairs(parseConnectorSettings(settings)).map(([, earlier]) =>
      sourceKeyOf(tenant, name, earlier),
    ),
  )
  return new Set(keys)
}

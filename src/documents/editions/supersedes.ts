import { posix } from 'node:path'
import type { DocumentRow, StoredSupersedes } from '../../catalog/tables.js'
import type { Database } from '../../catalog/types.js'
import type { ConnectorSettings } from '../../connectors/settings.js'
import { sourceKeyOf } from '../../identity/ids.js'
import type { Metadata } from '../../identity/types.js'
import { unique } from '../../support/collections.js'
import { JeongbonError } from '../../support/errors.js'

type EditionName = Pick<DocumentRow, 'tenant' | 'connector' | 'document_id'>

export type SupersedingDocument = EditionName &
  Pick<DocumentRow, 'source_key' | 'desired_supersedes' | 'supersedes'>

/**
 * An id in `supersedes`, with a document that it leads to. A link is stored when the edition that
 * the id named is purged, so that the editions before that one stay retired.
 */
export interface EditionLink {
  readonly id: string
  readonly sourceKey: string
}

/** The ids that a document says it supersedes, as `documents.supersedes` holds them. */
export function supersedesOf(
  id: string,
  metadata: Metadata,
  settings: ConnectorSettings,
): StoredSupersedes | undefined {
  const configured = configuredPairs(settings).filter(([later]) => later === id)
  const written = [metadata.supersedes ?? [], configured.map(([, earlier]) => earlier)].flat()
  const ids = written.map((value) => {
    if (typeof value === 'string' || typeof value === 'number') return String(value)
    throw new JeongbonError('SUPERSEDES_INVALID', '"supersedes" is not the id of a document.', {
      hint: 'Write the id of the earlier edition, or a list of ids.',
    })
  })
  const named = unique(ids.filter((one) => one !== '')).sort()
  return named.length > 0 ? storedSupersedes(named) : undefined
}

export function configuredPairs({ supersedes = {} }: ConnectorSettings): [string, string][] {
  return Object.entries(supersedes).map(([later, earlier]) => [
    later.normalize('NFC'),
    earlier.normalize('NFC'),
  ])
}

function parseSupersedes(stored: StoredSupersedes | null): (string | EditionLink)[] {
  return stored === null ? [] : JSON.parse(stored)
}

function storedSupersedes(parts: readonly (string | EditionLink)[]): StoredSupersedes {
  return JSON.stringify(parts)
}

export function idsIn(stored: StoredSupersedes | null): string[] {
  return parseSupersedes(stored).filter((part) => typeof part === 'string')
}

export function inheritedIn(stored: StoredSupersedes | null): EditionLink[] {
  return parseSupersedes(stored).filter((part) => typeof part !== 'string')
}

/** A `supersedes` value with these links in place of its own, for the ids that it still names. */
export function withInherited(
  stored: StoredSupersedes | null,
  links: readonly EditionLink[],
): StoredSupersedes | null {
  const ids = idsIn(stored)
  return stored && storedSupersedes([...ids, ...links.filter(({ id }) => ids.includes(id))])
}

/** What `supersedes` becomes when `desired_supersedes` is published. */
export function supersedesToPublish({
  desired_supersedes,
  supersedes,
}: SupersedingDocument): StoredSupersedes | null {
  return withInherited(desired_supersedes, inheritedIn(supersedes))
}

/** The source keys that an id may mean, in order: that id, or a path from the document's folder. */
export function meaningsOf({ tenant, connector, document_id }: EditionName, id: string): string[] {
  const path = id.replaceAll('\\', '/')
  const beside = posix.join(posix.dirname(document_id), path)
  const ids = /^\.\.?\//.test(path) ? [id, beside] : [id, path, beside]
  return unique(ids).map((one) => sourceKeyOf(tenant, connector, one))
}

/**
 * Checks each changed `supersedes` for unknown ids and cycles, and returns the errors by source
 * key. A dry run, which has stored nothing, also gives the source keys that its sync would leave
 * listed.
 */
export async function validateSupersedes(
  db: Database,
  tenant: string,
  documents: readonly SupersedingDocument[],
  listed?: ReadonlySet<string>,
): Promise<Map<string, JeongbonError>> {
  const refusals = new Map<string, JeongbonError>()
  const fresh = documents.filter(
    (row) => row.desired_supersedes && supersedesToPublish(row) !== row.supersedes,
  )
  if (fresh.length === 0) return refusals

  const stored = await db
    .selectFrom('documents')
    .select(['tenant', 'source_key', 'connector', 'document_id', 'desired_supersedes'])
    .where('tenant', '=', tenant)
    .where('desired_supersedes', 'is not', null)
    .where('listed', '=', 1)
    .execute()
  const superseding = [...stored.filter((row) => listed?.has(row.source_key) ?? true), ...documents]
  const meant = superseding.flatMap((row) =>
    idsIn(row.desired_supersedes).flatMap((id) => meaningsOf(row, id)),
  )
  const found = await db
    .selectFrom('documents')
    .select('source_key')
    .where('tenant', '=', tenant)
    .where('source_key', 'in', meant)
    .execute()
  const known = new Set([...found.map((row) => row.source_key), ...(listed ?? [])])
  const resolve = (row: EditionName, id: string) =>
    meaningsOf(row, id).find((key) => known.has(key))
  const byKey = new Map(superseding.map((row) => [row.source_key, row]))
  const earlierOf = (key: string): string[] => {
    const row = byKey.get(key)
    return row ? idsIn(row.desired_supersedes).flatMap((id) => resolve(row, id) ?? []) : []
  }

  for (const row of fresh) {
    // An id that was good when it was published stays so after retention has forgotten it.
    const added = idsIn(row.desired_supersedes).filter((id) => !idsIn(row.supersedes).includes(id))
    const unknown = added.find((id) => !resolve(row, id))
    if (unknown !== undefined) refusals.set(row.source_key, namesNothing(unknown, row.connector))
    else if (reachedFrom(row.source_key, earlierOf).has(row.source_key)) {
      refusals.set(row.source_key, cycle(added[0] ?? row.document_id))
    }
  }
  return refusals
}

/** Everything reachable from `start`. That includes `start` only if it lies on a cycle. */
export function reachedFrom<T>(start: T, next: (item: T) => readonly T[]): Set<T> {
  const reached = new Set(next(start))
  for (const item of reached) for (const one of next(item)) reached.add(one)
  return reached
}

export function namesNothing(id: string, connector: string): JeongbonError {
  return new JeongbonError(
    'SUPERSEDES_UNKNOWN',
    `"supersedes" names "${id.slice(0, 200)}", which is no document of the connector "${connector}".`,
    {
      hint: 'Write its id, which for a file is its path with the extension, or remove the setting.',
      // A worker may get here before the sync has listed the earlier edition.
      retryable: true,
    },
  )
}

function cycle(id: string): JeongbonError {
  return new JeongbonError(
    'SUPERSEDES_CYCLE',
    `It supersedes "${id.slice(0, 200)}", and from there "supersedes" leads back to it.`,
    { hint: 'Keep "supersedes" only in the later edition.' },
  )
}

import { isLive, readDocuments, storedReaders } from '../catalog/documents.js'
import type { DocumentRow } from '../catalog/tables.js'
import type { Entry } from '../connectors/types.js'
import { faultOf } from '../errors.js'
import type { Content } from '../formats/types.js'
import { sourceKeyOf } from '../identity/ids.js'
import { batches, keyBy } from '../support/collections.js'
import { settingsOfFirstGeneration } from '../workspace/generations.js'
import type { Workspace } from '../workspace/workspace.js'
import type { Binding } from './binding.js'
import { planDeletions, readListed } from './deletions.js'
import { failuresOf } from './look.js'
import { emptyReport, type SyncReport } from './report.js'
import { draftRevision, parse } from './revision.js'
import { sight } from './sighting.js'
import { hintsUnder } from './survey.js'
import { listerOf, type SyncOptions } from './sync.js'

const DOCUMENTS_PER_READ = 500

/** A document as a sync would leave it: with this content, or deleted. */
export interface Foreseen {
  readonly sourceKey: string
  readonly content: Content | null
}

/** What a sync would report. It parses what changed, loads no model and writes nothing. */
export async function foreseeSync(
  workspace: Workspace,
  tenant: string,
  binding: Binding,
  { allowMassDelete = false, signal }: SyncOptions,
  onChange?: (change: Foreseen) => void | Promise<void>,
): Promise<SyncReport> {
  const { catalog } = workspace
  const { name, settings } = binding
  await settingsOfFirstGeneration(workspace, tenant)
  const hints = hintsUnder(binding)
  const keyOf = (entry: Entry): string => sourceKeyOf(tenant, name, entry.id)

  async function outcomeOf(
    entry: Entry,
    known: DocumentRow | undefined,
  ): Promise<'added' | 'changed' | 'unchanged'> {
    const live = known && isLive(known) ? known : undefined
    const sighting = await sight(entry, settings, signal)
    if ('error' in sighting) throw sighting.error
    const { bytes, job, readers } = sighting
    const draft = draftRevision(keyOf(entry), await parse(workspace, bytes, job, signal), job)
    const standing = live?.pinned_revision ? live.desired_revision : live?.published_revision
    if (draft.id !== standing) await onChange?.({ sourceKey: keyOf(entry), content: draft.content })
    if (!live) return 'added'
    return draft.id === standing && storedReaders(readers) === live.readers
      ? 'unchanged'
      : 'changed'
  }

  return listerOf(
    workspace,
    binding,
    signal,
  )(async (listing) => {
    const listed = await catalog.read((db) => readListed(db, tenant, name))
    const turn = { name, sequence: Number.MAX_SAFE_INTEGER, signal }
    const { gone, refusal } = await planDeletions(turn, listed, listing, allowMassDelete)
    const report = emptyReport(true)
    const failures = [...listing.failures]
    for (const { source_key } of gone.filter(isLive)) {
      report.documents.deleted++
      await onChange?.({ sourceKey: source_key, content: null })
    }

    for (const entries of batches(listing.entries, DOCUMENTS_PER_READ)) {
      const { known, unsettled } = await readState(workspace, tenant, entries.map(keyOf))
      for (const entry of entries) {
        const document = known.get(keyOf(entry))
        const isSettled =
          document?.hint &&
          document.hint === hints(entry) &&
          !document.staged &&
          !unsettled.has(document.source_key)
        try {
          report.documents[isSettled ? 'unchanged' : await outcomeOf(entry, document)]++
        } catch (error) {
          signal?.throwIfAborted()
          failures.push({ document: entry.id, ...faultOf(error) })
        }
      }
    }
    report.documents.failed = new Set(failures.map((failure) => failure.document)).size
    const { unsupported } = listing
    return {
      ...report,
      connectors: [name],
      unsupported,
      failures: failuresOf(name, [...failures, refusal]),
    }
  })
}

function readState({ catalog }: Workspace, tenant: string, sourceKeys: readonly string[]) {
  return catalog.read(async (db) => {
    const intake = await db
      .selectFrom('intake')
      .select('source_key')
      .where('tenant', '=', tenant)
      .where('source_key', 'in', sourceKeys)
      .execute()
    return {
      known: keyBy(await readDocuments(db, tenant, sourceKeys), (row) => row.source_key),
      unsettled: new Set(intake.map((row) => row.source_key)),
    }
  })
}

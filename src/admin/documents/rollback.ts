import { findDocument, isLive } from '../../catalog/documents.js'
import type { DocumentRow } from '../../catalog/tables.js'
import type { Database } from '../../catalog/types.js'
import { commitChanges } from '../../documents/commit.js'
import { adoptRevision } from '../../documents/history/adopt.js'
import {
  type DocumentHistory,
  findRevision,
  readDocumentHistory,
  revisionBefore,
} from '../../documents/history/revisions.js'
import { catchUpWithToday } from '../../documents/in-force/catch-up.js'
import { type DocumentName, historyKeyOf, ownActivations } from '../../documents/lineage.js'
import { shortId } from '../../identity/ids.js'
import { JeongbonError } from '../../support/errors.js'
import { catchUpEditions } from '../../sync/editions.js'
import { drain } from '../../sync/queue/drain.js'
import { wake } from '../../sync/queue/queues.js'
import type { Workspace } from '../../workspace/workspace.js'
import { type DocumentSummary, summarise } from './list.js'

export interface RollbackReport extends DocumentSummary {
  /** Texts sent to the model: none, unless the generation is newer than the revision. */
  readonly embedded: number
}

/** Serves an earlier revision until the source's content changes, or `releaseRollback`. */
export async function rollBack(
  workspace: Workspace,
  name: DocumentName,
  to: string | undefined,
  signal: AbortSignal | undefined,
): Promise<RollbackReport> {
  await catchUpWithToday(workspace, name.tenant)
  const before = await workspace.catalog.write(name.tenant, async (db) => {
    const history = withoutNamesakes(await readDocumentHistory(db, name, 'own edition'))
    const { document } = history
    const revisionId = await adoptRevision(db, document, history.names, chooseRevision(history, to))
    await stage(db, document, revisionId === document.desired_revision ? null : revisionId)
    return document
  })
  return finish(workspace, name, before, signal)
}

/** Serves what the source last said again. Without a rollback, it changes nothing. */
export async function releaseRollback(
  workspace: Workspace,
  name: DocumentName,
  signal: AbortSignal | undefined,
): Promise<RollbackReport> {
  const before = await workspace.catalog.write(name.tenant, async (db) => {
    const document = await findDocument(db, name.tenant, name.id, name.connector)
    if (document.pinned_revision) await stage(db, document, null)
    return document
  })
  return finish(workspace, name, before, signal)
}

function chooseRevision(history: DocumentHistory, to: string | undefined): string {
  const { document, activations } = history
  if (!isLive(document)) {
    const message = `"${document.document_id}" is not being served.`
    throw new JeongbonError('DOCUMENT_NOT_SERVED', message, {
      hint: 'Put it back in its source and sync; then roll it back.',
    })
  }
  const named = findRevision(history, to ?? (document.published_revision as string))
  const { id } = to === undefined ? revisionBefore(history, named) : named
  if (activations.some(({ revision_id }) => revision_id === id)) return id
  throw new JeongbonError(
    'REVISION_NEVER_SERVED',
    `Revision ${shortId(id)} was never served as this document.`,
    {
      hint: 'Choose one that `jeongbon history` shows as retired.',
    },
  )
}

/**
 * Leaves out the activations of unrelated, deleted documents that once had one of its names, so
 * that a rollback cannot bring their text back.
 */
function withoutNamesakes(history: DocumentHistory): DocumentHistory {
  const own = historyKeyOf(history.document)
  const names = history.names.filter((row) => historyKeyOf(row) === own)
  const kept = new Set(names.flatMap((row) => ownActivations(row, history.activations)))
  return { ...history, activations: history.activations.filter((row) => kept.has(row)) }
}

/**
 * Readers that the source has added belong to content that may not be parsed yet, so they are
 * dropped here, and the next sync reads the document afresh.
 */
async function stage(db: Database, document: DocumentRow, pinned: string | null): Promise<void> {
  const after: DocumentRow = {
    ...document,
    pinned_revision: pinned,
    staged: 1,
    desired_readers: document.readers,
    hint: null,
    fingerprint: null,
  }
  await commitChanges(db, [{ before: document, after }])
  // Repeating a rollback that failed changes no row, and must still try again.
  await wake(db, { tenant: document.tenant, sourceKeys: [document.source_key] }, 'all')
}

async function finish(
  workspace: Workspace,
  { tenant, id, connector }: DocumentName,
  before: DocumentRow,
  signal: AbortSignal | undefined,
): Promise<RollbackReport> {
  const { embedded } = await drain(
    workspace,
    { tenant, sourceKeys: [before.source_key] },
    { wait: true, signal },
  )
  await catchUpEditions(workspace, tenant, [before], signal)
  const [summary] = await workspace.catalog.read(async (db) =>
    summarise(db, tenant, [await findDocument(db, tenant, id, connector)]),
  )
  return { ...(summary as DocumentSummary), embedded }
}

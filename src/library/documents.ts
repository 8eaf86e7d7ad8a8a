import type { Diff, DiffOptions } from '../lifecycle/diff.js'
import type { History } from '../lifecycle/history.js'
import type { DocumentName } from '../lifecycle/lineage.js'
import type { DocumentPage, DocumentSummary, ListOptions } from '../lifecycle/listing.js'
import type { PurgeReport } from '../lifecycle/purge.js'
import type { RollbackReport } from '../lifecycle/rollback.js'
import type { PushedDocument, PushOptions } from '../sync/push.js'
import type { SyncReport } from '../sync/report.js'
import type { Workspace } from '../workspace/workspace.js'
import { type TenantOptions, tenantOf } from './tenant.js'

export type { ClauseChange } from '../lifecycle/diff.js'
export type {
  Diff,
  DocumentPage,
  DocumentSummary,
  History,
  PurgeReport,
  PushedDocument,
  RollbackReport,
}

export interface DocumentOptions extends TenantOptions {
  /** Needed only where two connectors have a document of the same id. */
  readonly connector?: string | undefined
}

function nameOf(id: string, options: DocumentOptions): DocumentName {
  return { tenant: tenantOf(options), id, connector: options.connector }
}

/** Single documents, as an operator sees them: no call here asks who may read. */
export class Documents {
  readonly #workspace: Workspace

  constructor(workspace: Workspace) {
    this.#workspace = workspace
  }

  /** One page of documents, in the order of their ids. */
  async list(options: ListOptions & TenantOptions = {}): Promise<DocumentPage> {
    const { listDocuments } = await import('../lifecycle/listing.js')
    const tenant = tenantOf(options)
    return this.#workspace.catalog.read((db) => listDocuments(db, tenant, options))
  }

  /** Adds or replaces a document that no synced source holds. Search reflects it on return. */
  async put(
    document: PushedDocument,
    options: PushOptions & TenantOptions = {},
  ): Promise<SyncReport> {
    const { putDocument } = await import('../sync/push.js')
    return putDocument(this.#workspace, tenantOf(options), document, options)
  }

  /** Deletes a document that was put. Its history stays until retention or a purge removes it. */
  async delete(id: string, options: PushOptions & TenantOptions = {}): Promise<SyncReport> {
    const { deleteDocument } = await import('../sync/push.js')
    return deleteDocument(this.#workspace, tenantOf(options), id, options)
  }

  /** A document's state, revisions, activations and tombstones, under all the names it has had. */
  async history(id: string, options: DocumentOptions = {}): Promise<History> {
    const { readHistory } = await import('../lifecycle/history.js')
    return readHistory(this.#workspace, nameOf(id, options))
  }

  /** The clauses that differ between two revisions; by default, the latest change. */
  async diff(id: string, options: DiffOptions & DocumentOptions = {}): Promise<Diff> {
    const { diffRevisions } = await import('../lifecycle/diff.js')
    const name = nameOf(id, options)
    return this.#workspace.catalog.read((db) => diffRevisions(db, name, options))
  }

  /**
   * Serves an earlier revision, by default the one before, to those who may read both it and
   * today's. Syncs leave it so until the source's content changes.
   */
  async rollback(
    id: string,
    options: DocumentOptions & { readonly to?: string | undefined } = {},
  ): Promise<RollbackReport> {
    const { rollBack } = await import('../lifecycle/rollback.js')
    return rollBack(this.#workspace, nameOf(id, options), options.to, options.signal)
  }

  /** Ends a rollback, so that the source's content is served again. */
  async releaseRollback(id: string, options: DocumentOptions = {}): Promise<RollbackReport> {
    const { releaseRollback } = await import('../lifecycle/rollback.js')
    return releaseRollback(this.#workspace, nameOf(id, options), options.signal)
  }

  /** Keeps all of a document's history from purge and retention. It can still change and be deleted. */
  async hold(id: string, reason: string, options: DocumentOptions = {}): Promise<DocumentSummary> {
    const { checkReason, setHold } = await import('../lifecycle/hold.js')
    const [name, checked] = [nameOf(id, options), checkReason(reason)]
    return this.#workspace.catalog.write(name.tenant, (db) => setHold(db, name, checked))
  }

  async releaseHold(id: string, options: DocumentOptions = {}): Promise<DocumentSummary> {
    const { setHold } = await import('../lifecycle/hold.js')
    const name = nameOf(id, options)
    return this.#workspace.catalog.write(name.tenant, (db) => setHold(db, name, null))
  }

  /** Erases documents from every store for good. Unless the report `isVerified`, call it again. */
  async purge(
    ids: string | readonly string[],
    options: DocumentOptions = {},
  ): Promise<PurgeReport> {
    const { purge } = await import('../lifecycle/purge.js')
    const names = [ids].flat().map((id) => nameOf(id, options))
    return purge(this.#workspace, tenantOf(options), names, options.signal)
  }
}

import { deleteDocument, type PushedDocument, type PushOptions, putDocument } from '../sync/push.js'
import type { SyncReport } from '../sync/report.js'
import type { Workspace } from '../workspace/workspace.js'
import { type TenantOptions, tenantOf } from './tenant.js'

export type { PushedDocument, PushOptions }

/** Single documents, as an operator sees them. */
export class Documents {
  readonly #workspace: Workspace

  constructor(workspace: Workspace) {
    this.#workspace = workspace
  }

  /** Adds or replaces a document that no synced source holds. Search reflects it on return. */
  async put(
    document: PushedDocument,
    options: PushOptions & TenantOptions = {},
  ): Promise<SyncReport> {
    return putDocument(this.#workspace, tenantOf(options), document, options)
  }

  /** Deletes a document that was put. Its history stays until retention or a purge removes it. */
  async delete(id: string, options: PushOptions & TenantOptions = {}): Promise<SyncReport> {
    return deleteDocument(this.#workspace, tenantOf(options), id, options)
  }
}

import type { Audit, AuditOptions } from '../admin/audit/audit.js'
import type { EditionList } from '../admin/documents/editions.js'
import { type TenantOptions, tenantOf } from '../config/call-options.js'
import type { Workspace } from '../workspace/workspace.js'
import { type DocumentOptions, nameOf } from './documents.js'

/** What replaced what, and who was told the old rule. No call here asks who may read. */
export interface Editions {
  /** The superseded documents, and those that look like editions but still both answer. */
  list(options?: TenantOptions): Promise<EditionList>

  /** The logged answers that cited wording of a document which has since changed. */
  audit(id: string, options?: AuditOptions & DocumentOptions): Promise<Audit>
}

export function editionsOf(workspace: Workspace): Editions {
  return {
    async list(options = {}) {
      const { listEditions } = await import('../admin/documents/editions.js')
      return listEditions(workspace, tenantOf(options))
    },

    async audit(id, options = {}) {
      const { audit } = await import('../admin/audit/audit.js')
      return audit(workspace, nameOf(id, options), options)
    },
  }
}

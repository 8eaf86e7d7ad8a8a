import type { Audit, AuditOptions } from '../time/audit.js'
import type { EditionList } from '../time/listing.js'
import type { Workspace } from '../workspace/workspace.js'
import type { DocumentOptions } from './documents.js'
import { type TenantOptions, tenantOf } from './tenant.js'

export type { Audit, EditionList }

/** What replaced what, and who was told the old rule. No call here asks who may read. */
export class Editions {
  readonly #workspace: Workspace

  constructor(workspace: Workspace) {
    this.#workspace = workspace
  }

  /** The superseded documents, and those that look like editions but still both answer. */
  async list(options: TenantOptions = {}): Promise<EditionList> {
    const tenant = tenantOf(options)
    const { listEditions } = await import('../time/listing.js')
    return listEditions(this.#workspace, tenant)
  }

  /** The logged answers that cited wording of a document which has since changed. */
  async audit(id: string, options: AuditOptions & DocumentOptions = {}): Promise<Audit> {
    const name = { tenant: tenantOf(options), id, connector: options.connector }
    const { audit } = await import('../time/audit.js')
    return audit(this.#workspace, name, options)
  }

  /** An audit as the text of a CSV file that Excel opens, with no live formula. */
  async toCsv({ entries }: Audit): Promise<string> {
    const { auditCsv } = await import('../time/audit-csv.js')
    return auditCsv(entries)
  }
}

import type { DoctorReport } from '../services/doctor.js'
import type { WorkOptions, WorkReport } from '../services/worker.js'
import type { Workspace } from '../workspace/workspace.js'
import { type TenantOptions, tenantOf } from './tenant.js'

export class Services {
  readonly #workspace: Workspace

  constructor(workspace: Workspace) {
    this.#workspace = workspace
  }

  /** Shares parsing, embedding and indexing with every other process, until the signal aborts. */
  async work(options: WorkOptions = {}): Promise<WorkReport> {
    const { work } = await import('../services/worker.js')
    const tenant = options.tenant === undefined ? undefined : tenantOf(options)
    return work(this.#workspace, { ...options, tenant })
  }

  /** Tries the catalog, index, cache, models and connectors, and says what to mend. */
  async doctor(options: TenantOptions = {}): Promise<DoctorReport> {
    const { doctor } = await import('../services/doctor.js')
    return doctor(this.#workspace, tenantOf(options), options.signal)
  }
}

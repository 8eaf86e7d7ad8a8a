import type { DoctorReport } from '../admin/doctor/doctor.js'
import type { WorkOptions, WorkReport } from '../admin/worker.js'
import { namedTenantOf, type TenantOptions, tenantOf } from '../config/call-options.js'
import type { Workspace } from '../workspace/workspace.js'

export interface Services {
  /** Shares parsing, embedding and indexing with every other process, until the signal aborts. */
  work(options?: WorkOptions): Promise<WorkReport>

  /** Tries the catalog, index, cache, models and connectors, and says what to mend. */
  doctor(options?: TenantOptions): Promise<DoctorReport>
}

export function servicesOf(workspace: Workspace): Services {
  return {
    async work(options = {}) {
      const { work } = await import('../admin/worker.js')
      return work(workspace, { ...options, tenant: namedTenantOf(options) })
    },

    async doctor(options = {}) {
      const { doctor } = await import('../admin/doctor/doctor.js')
      return doctor(workspace, tenantOf(options), options.signal)
    },
  }
}

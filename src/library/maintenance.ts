import { resolve } from 'node:path'
import { type CheckOptions, type CheckReport, check } from '../lifecycle/check/check.js'
import { type CollectOptions, type CollectReport, collectGarbage } from '../lifecycle/collect.js'
import { type BackupReport, backUp } from '../lifecycle/copy/backup.js'
import { type RestoreOptions, type RestoreReport, restoreFrom } from '../lifecycle/copy/restore.js'
import { usingBackup, usingEmbedded } from '../lifecycle/copy/sources.js'
import {
  listRuns,
  type RetryReport,
  type RunList,
  type RunListOptions,
  type RunScope,
  retryRuns,
} from '../lifecycle/runs.js'
import type { Workspace } from '../workspace/workspace.js'
import { type TenantOptions, tenantOf } from './tenant.js'

export type { Problem } from '../lifecycle/check/findings.js'
export type { Run } from '../lifecycle/runs.js'
export type { BackupReport, CheckReport, CollectReport, RestoreReport, RetryReport, RunList }

/** An operator's care of a tenant. Backup, restore and copy cover every tenant at once. */
export class Maintenance {
  readonly #workspace: Workspace

  constructor(workspace: Workspace) {
    this.#workspace = workspace
  }

  /** Work that is not finished, failed runs first. */
  async runs(options: RunListOptions & TenantOptions = {}): Promise<RunList> {
    return listRuns(this.#workspace, tenantOf(options), options)
  }

  /** Tries failed runs again at once, and finishes those that were left half done. */
  async retry(options: RunScope & TenantOptions = {}): Promise<RetryReport> {
    return retryRuns(this.#workspace, tenantOf(options), options, options.signal)
  }

  /** Compares the catalog, chunks, vectors and indexes. With `repair`, mends what is safe to. */
  async check(options: CheckOptions & TenantOptions = {}): Promise<CheckReport> {
    return check(this.#workspace, tenantOf(options), options)
  }

  /** Removes what the `retention` settings no longer keep, and what nothing uses. */
  async gc(options: CollectOptions & TenantOptions = {}): Promise<CollectReport> {
    return collectGarbage(this.#workspace, tenantOf(options), options)
  }

  /** Writes one snapshot of the catalog to a new file, while syncs and searches go on. */
  async backup(file: string, options: Pick<TenantOptions, 'signal'> = {}): Promise<BackupReport> {
    return backUp(this.#workspace, resolve(file), options.signal)
  }

  /** Fills this catalog and its indexes from a backup. Readers are those of the backup's time. */
  async restore(file: string, options: RestoreOptions = {}): Promise<RestoreReport> {
    const workspace = this.#workspace
    return usingBackup(workspace, resolve(file), (source) =>
      restoreFrom(workspace, source, options),
    )
  }

  /** Fills the configured PostgreSQL catalog and its indexes from the data folder's own. */
  async copyCatalog(options: RestoreOptions = {}): Promise<RestoreReport> {
    const workspace = this.#workspace
    return usingEmbedded(workspace, (source) => restoreFrom(workspace, source, options))
  }
}

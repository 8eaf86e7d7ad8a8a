import { resolve } from 'node:path'
import type { CheckOptions, CheckReport } from '../lifecycle/check/check.js'
import type { CollectOptions, CollectReport } from '../lifecycle/collect.js'
import type { BackupReport } from '../lifecycle/copy/backup.js'
import type { RestoreOptions, RestoreReport } from '../lifecycle/copy/restore.js'
import type { RetryReport, RunList, RunListOptions, RunScope } from '../lifecycle/runs.js'
import { checkCount } from '../search/query.js'
import type { EmbeddingCounts } from '../sync/embedding-log.js'
import type { Workspace } from '../workspace/workspace.js'
import type { LogOptions } from './answers.js'
import { type TenantOptions, tenantOf } from './tenant.js'

export type { Problem } from '../lifecycle/check/findings.js'
export type { Run } from '../lifecycle/runs.js'
export type { CheckReport, CollectReport, RestoreReport, RunList }

/** An operator's care of a tenant. Backup, restore and copy cover every tenant at once. */
export class Maintenance {
  readonly #workspace: Workspace

  constructor(workspace: Workspace) {
    this.#workspace = workspace
  }

  /** Work that is not finished, failed runs first. */
  async runs(options: RunListOptions & TenantOptions = {}): Promise<RunList> {
    const { listRuns } = await import('../lifecycle/runs.js')
    return listRuns(this.#workspace, tenantOf(options), options)
  }

  /** Tries failed runs again at once, and finishes those that were left half done. */
  async retry(options: RunScope & TenantOptions = {}): Promise<RetryReport> {
    const { retryRuns } = await import('../lifecycle/runs.js')
    return retryRuns(this.#workspace, tenantOf(options), options, options.signal)
  }

  /** Compares the catalog, chunks, vectors and indexes. With `repair`, mends what is safe to. */
  async check(options: CheckOptions & TenantOptions = {}): Promise<CheckReport> {
    const { check } = await import('../lifecycle/check/check.js')
    return check(this.#workspace, tenantOf(options), options)
  }

  /** Embeddings made and spared by the hour, oldest first. */
  async embeddingCounts(options: LogOptions = {}): Promise<EmbeddingCounts[]> {
    const { readEmbeddingLog } = await import('../sync/embedding-log.js')
    const days = checkCount('The number of days', options.days ?? 30, 36_500)
    const since = this.#workspace.now() - days * 86_400_000
    return this.#workspace.catalog.read((db) => readEmbeddingLog(db, tenantOf(options), since))
  }

  /** Removes what the `retention` settings no longer keep, and what nothing uses. */
  async gc(options: CollectOptions & TenantOptions = {}): Promise<CollectReport> {
    const { collectGarbage } = await import('../lifecycle/collect.js')
    return collectGarbage(this.#workspace, tenantOf(options), options)
  }

  /** Writes one snapshot of the catalog to a new file, while syncs and searches go on. */
  async backup(file: string, options: Pick<TenantOptions, 'signal'> = {}): Promise<BackupReport> {
    const { backUp } = await import('../lifecycle/copy/backup.js')
    return backUp(this.#workspace, resolve(file), options.signal)
  }

  /** Fills this catalog and its indexes from a backup. Readers are those of the backup's time. */
  async restore(file: string, options: RestoreOptions = {}): Promise<RestoreReport> {
    const { restoreFrom } = await import('../lifecycle/copy/restore.js')
    const { usingBackup } = await import('../lifecycle/copy/sources.js')
    const workspace = this.#workspace
    return usingBackup(workspace, resolve(file), (source) =>
      restoreFrom(workspace, source, options),
    )
  }

  /** Fills the configured PostgreSQL catalog and its indexes from the data folder's own. */
  async copyCatalog(options: RestoreOptions = {}): Promise<RestoreReport> {
    const { restoreFrom } = await import('../lifecycle/copy/restore.js')
    const { usingEmbedded } = await import('../lifecycle/copy/sources.js')
    const workspace = this.#workspace
    return usingEmbedded(workspace, (source) => restoreFrom(workspace, source, options))
  }
}

import { randomUUID } from 'node:crypto'
import type { LeaseRow } from '../../catalog/tables.js'
import type { Database } from '../../catalog/types.js'
import { JeongbonError } from '../../support/errors.js'
import type { Workspace } from '../../workspace/workspace.js'

export const LEASE_MS = 60_000
const HEARTBEAT_MS = LEASE_MS / 6
/** Longer than an index request can live, with its retries. */
export const RECHECK_DELAY_MS = 300_000

/** Leases that this process is done with, but could not hand back while the catalog was failing. */
const stranded = new Set<string>()

/** A process's hold on one batch of work rows and on the vectors that it is making. */
export class Lease {
  readonly id = randomUUID()

  constructor(
    readonly workspace: Workspace,
    readonly tenant: string,
  ) {}

  /** Belongs in the transaction that marks rows with this lease. */
  async register(db: Database): Promise<void> {
    const { host, pid } = this.workspace.dependencies
    const expires_at = this.workspace.now() + LEASE_MS
    await db
      .insertInto('leases')
      .values({ tenant: this.tenant, id: this.id, host, pid, expires_at })
      .execute()
  }

  async isHeld(db: Database): Promise<boolean> {
    const row = await db
      .selectFrom('leases')
      .select('id')
      .where('tenant', '=', this.tenant)
      .where('id', '=', this.id)
      .executeTakeFirst()
    return row !== undefined
  }

  async assertHeld(db: Database): Promise<void> {
    if (await this.isHeld(db)) return
    throw new JeongbonError('LEASE_LOST', 'Another process took this work over.', {
      hint: 'It will finish the work.',
      retryable: true,
    })
  }

  /** Belongs in the transaction that commits the batch. */
  release(db: Database): Promise<void> {
    return free(db, this.tenant, [this.id])
  }

  /** Keeps the lease alive during `work`, and hands its rows back if `work` is cut short. */
  async during<T>(work: () => Promise<T>): Promise<T> {
    const { catalog } = this.workspace
    // A renewal that fails is made up for by the next, or the lease is taken over: both are safe.
    const heartbeat = setInterval(() => this.#renew().catch(() => {}), HEARTBEAT_MS).unref()
    try {
      return await work()
    } catch (error) {
      await catalog
        .write(this.tenant, (db) => takeOver(this.workspace, db, this.tenant, [this.id]))
        .catch(() => stranded.add(this.id))
      throw error
    } finally {
      clearInterval(heartbeat)
    }
  }

  async #renew(): Promise<void> {
    await this.workspace.catalog.write(null, (db) =>
      db
        .updateTable('leases')
        .set({ expires_at: this.workspace.now() + LEASE_MS })
        .where('tenant', '=', this.tenant)
        .where('id', '=', this.id)
        .execute(),
    )
  }
}

export function isAbandoned({ dependencies }: Workspace, lease: LeaseRow): boolean {
  if (lease.expires_at <= dependencies.now()) return true
  if (lease.host !== dependencies.host) return false
  return lease.pid === dependencies.pid ? stranded.has(lease.id) : !dependencies.isAlive(lease.pid)
}

/** Frees the work of holders that have died or fallen silent. */
export async function reapLeases(
  workspace: Workspace,
  db: Database,
  tenant: string,
  own?: Lease,
): Promise<void> {
  const leases = await db.selectFrom('leases').selectAll().where('tenant', '=', tenant).execute()
  const ids = leases
    .filter((lease) => lease.id !== own?.id && isAbandoned(workspace, lease))
    .map(({ id }) => id)
  if (ids.length > 0) await takeOver(workspace, db, tenant, ids)
}

/** The old holder's index writes may still land, so its documents are verified again later. */
async function takeOver(
  workspace: Workspace,
  db: Database,
  tenant: string,
  ids: readonly string[],
): Promise<void> {
  await db
    .updateTable('outbox')
    .set({ recheck_at: workspace.now() + RECHECK_DELAY_MS })
    .where('tenant', '=', tenant)
    .where('lease', 'in', ids)
    .execute()
  await free(db, tenant, ids)
}

async function free(db: Database, tenant: string, ids: readonly string[]): Promise<void> {
  for (const queue of ['intake', 'outbox'] as const) {
    await db
      .updateTable(queue)
      .set({ lease: null })
      .where('tenant', '=', tenant)
      .where('lease', 'in', ids)
      .execute()
  }
  await db
    .deleteFrom('vector_claims')
    .where('tenant', '=', tenant)
    .where('lease', 'in', ids)
    .execute()
  await db.deleteFrom('leases').where('tenant', '=', tenant).where('id', 'in', ids).execute()
}

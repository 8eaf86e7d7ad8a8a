import type { Kysely } from 'kysely'
import type { Tables } from './tables.js'

/** `where(column, 'in', values)` takes any number of values, and none. */
export type Database = Kysely<Tables>

export type Dialect = 'sqlite' | 'postgres'

/** Inside a callback, use only the `Database` that it is given: a nested call may wait forever. */
export interface Store {
  readonly dialect: Dialect

  /** Every query of `work` sees one snapshot, which holds all that was committed before the call. */
  read<T>(work: (db: Database) => Promise<T>): Promise<T>

  /**
   * One transaction, alone among the tenant's writers, so it may read, decide and write.
   * Once it resolves it is durable; if it rejects it was applied wholly or not at all.
   * With a null tenant, it need not wait for any tenant's writers.
   */
  write<T>(tenant: string | null, work: (db: Database) => Promise<T>): Promise<T>

  /** For statements that no transaction may hold, such as VACUUM. */
  maintain<T>(work: (db: Database) => Promise<T>): Promise<T>

  close(): Promise<void>
}

/** The only truth: indexes and caches propose, and the catalog decides. */
export interface Catalog extends Store {
  /** Random; it keeps this catalog's indexes and cache entries apart from another's. */
  readonly id: string
}

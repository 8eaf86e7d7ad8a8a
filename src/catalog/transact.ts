import { CompiledQuery } from 'kysely'
import type { Database } from './types.js'

/** Runs `work` between `begin` and a commit, on a `db` that is one connection. */
export async function transact<T>(
  db: Database,
  begin: () => Promise<unknown>,
  work: (db: Database) => Promise<T>,
): Promise<T> {
  try {
    await begin()
    const result = await work(db)
    await db.executeQuery(CompiledQuery.raw('commit'))
    return result
  } catch (error) {
    // After a full disk or a lost connection the database has rolled back by itself.
    await db.executeQuery(CompiledQuery.raw('rollback')).catch(() => {})
    throw error
  }
}

import { type Insertable, sql } from 'kysely'
import { batches } from '../support/collections.js'
import type { Tables } from './tables.js'
import type { Database } from './types.js'

/** With the widest table, this stays far below either dialect's limit on parameters. */
const ROWS_PER_STATEMENT = 250

type Column<Table extends keyof Tables> = keyof Tables[Table] & string

/** Leaves a row alone that is there already. */
export async function insertMissing<Table extends keyof Tables>(
  db: Database,
  table: Table,
  rows: readonly Insertable<Tables[Table]>[],
): Promise<void> {
  for (const batch of batches(rows, ROWS_PER_STATEMENT)) {
    await db
      .insertInto(table)
      .values(batch as never)
      .onConflict((conflict) => conflict.doNothing())
      .execute()
  }
}

/** Inserts each row, or overwrites the one with the same `key`: all its columns, or `columns`. */
export async function upsert<Table extends keyof Tables>(
  db: Database,
  table: Table,
  key: readonly Column<Table>[],
  rows: readonly Insertable<Tables[Table]>[],
  columns?: readonly Column<Table>[],
): Promise<void> {
  const changed =
    columns ?? Object.keys(rows[0] ?? {}).filter((name) => !key.some((k) => k === name))
  const updates = Object.fromEntries(changed.map((name) => [name, sql.ref(`excluded.${name}`)]))
  for (const batch of batches(rows, ROWS_PER_STATEMENT)) {
    await db
      .insertInto(table)
      .values(batch as never)
      .onConflict((conflict) => conflict.columns(key as never).doUpdateSet(updates as never))
      .execute()
  }
}

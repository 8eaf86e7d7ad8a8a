import { sql } from 'kysely'
import { migrate } from './migrations.js'
import { IN_MEMORY, openSqlite } from './sqlite.js'

interface TableShape {
  readonly name: string
  readonly columns: readonly string[]
}

/** Every table of this release's catalog that holds data, parents before their children. */
export async function readSchema(): Promise<TableShape[]> {
  const store = openSqlite(IN_MEMORY)
  try {
    await migrate(store)
    const { rows } = await store.read((db) =>
      sql<{ name: string; columns: string }>`
        select name, (select json_group_array(name) from pragma_table_info(tables.name)) as columns
        from sqlite_master as tables
        where type = 'table' and name != 'catalog_info' and name not like 'sqlite%'
        order by rowid`.execute(db),
    )
    return rows.map(({ name, columns }) => ({ name, columns: JSON.parse(columns) }))
  } finally {
    await store.close()
  }
}

export async function readTableNames(): Promise<string[]> {
  return (await readSchema()).map(({ name }) => name)
}

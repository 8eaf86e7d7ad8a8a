import { sql } from 'kysely'
import { readTableNames } from '../../catalog/introspect.js'
import type { Database, Dialect } from '../../catalog/types.js'
import type { Workspace } from '../../workspace/workspace.js'

const PAGE_ROWS_MAX = 250
const PAGE_BYTES_MAX = 8_000_000

type Row = Record<string, unknown>

/** One snapshot of a catalog. */
interface CatalogSnapshot {
  readonly db: Database
  readonly dialect: Dialect
}

/** Copies every table into empty ones, in either dialect. */
export async function copyTables(
  { dependencies, context }: Workspace,
  source: CatalogSnapshot,
  target: Database,
  signal: AbortSignal | undefined,
): Promise<void> {
  const tables = (await readTableNames()) as 'tenants'[]
  let [done, total] = [0, 0]
  for (const table of tables) total += await countRows(source.db, table)
  for (const table of tables) {
    const pages = source.dialect === 'sqlite' ? streamedPages : fetchedPages
    for await (const page of pages(source.db, table)) {
      await target
        .insertInto(table)
        .values(page as never)
        .execute()
      done += page.length
      context.onProgress?.({ task: 'Copying', done, total, unit: 'rows' })
      await dependencies.pause(0, signal)
    }
  }
}

export async function countRows(db: Database, table: 'tenants' | 'documents'): Promise<number> {
  const query = db.selectFrom(table).select((row) => row.fn.countAll<number>().as('count'))
  return (await query.executeTakeFirstOrThrow()).count
}

function sizeOf(row: Row): number {
  return Object.values(row).reduce((sum: number, value) => sum + (Object(value).length ?? 8), 0)
}

async function* streamedPages(db: Database, table: 'tenants'): AsyncGenerator<Row[]> {
  let [page, bytes]: [Row[], number] = [[], 0]
  for await (const row of db.selectFrom(table).selectAll().stream()) {
    page.push(row)
    bytes += sizeOf(row)
    if (page.length < PAGE_ROWS_MAX && bytes < PAGE_BYTES_MAX) continue
    yield page
    ;[page, bytes] = [[], 0]
  }
  if (page.length > 0) yield page
}

/** A row may hold a whole file, so each page is sized by the largest row so far. */
async function* fetchedPages(db: Database, table: 'tenants'): AsyncGenerator<Row[]> {
  await sql`declare copied no scroll cursor for select * from ${sql.table(table)}`.execute(db)
  for (let count = 4, largest = 1; ; ) {
    const { rows } = await sql<Row>`fetch ${sql.lit(count)} from copied`.execute(db)
    if (rows.length === 0) break
    yield rows
    largest = Math.max(largest, ...rows.map(sizeOf))
    count = Math.min(PAGE_ROWS_MAX, 2 * count, Math.ceil(PAGE_BYTES_MAX / largest))
  }
  await sql`close copied`.execute(db)
}

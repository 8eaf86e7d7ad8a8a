import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { flushLog } from '../../answers/log/writer.js'
import { migrate } from '../../catalog/migrations.js'
import { catalogFile } from '../../catalog/open.js'
import { openSqlite } from '../../catalog/sqlite.js'
import { JeongbonError, messageOf, UsageError } from '../../support/errors.js'
import type { Workspace } from '../../workspace/workspace.js'
import { emptyLog } from '../erase/compact.js'
import { copyTables, countRows } from './tables.js'

export interface BackupReport {
  readonly file: string
  readonly bytes: number
  readonly tenants: number
  readonly documents: number
}

/** Writes one snapshot of the whole catalog, in either dialect, to a new SQLite file. */
export async function backUp(
  workspace: Workspace,
  file: string,
  signal: AbortSignal | undefined,
): Promise<BackupReport> {
  const { folder, config, context, dependencies } = workspace
  if (existsSync(file)) {
    throw new UsageError('BACKUP_EXISTS', `${file} exists already.`, {
      hint: 'Name a new file; a backup never overwrites one.',
    })
  }
  if ((await workspace.catalog.read((db) => countRows(db, 'tenants'))) === 0) {
    throw new JeongbonError('CATALOG_EMPTY', 'The catalog is empty, so no backup was written.', {
      hint: 'Check --data and --config.',
    })
  }

  await flushLog(workspace)
  return inScratchFolder(dirname(file), async (scratch) => {
    // A connection of its own, so that this process's searches do not queue behind the copy.
    const source = await dependencies.openCatalog({ folder, url: config.catalog }, context)
    const partial = catalogFile(scratch)
    const target = openSqlite(partial)
    try {
      await migrate(target)
      const counts = await source.read((db) =>
        target.write(null, async (copy) => {
          await copyTables(workspace, { db, dialect: source.dialect }, copy, signal)
          return {
            tenants: await countRows(copy, 'tenants'),
            documents: await countRows(copy, 'documents'),
          }
        }),
      )
      await emptyLog(workspace, target, signal)
      chmodSync(partial, 0o600)
      renameSync(partial, file)
      return { file, bytes: statSync(file).size, ...counts }
    } finally {
      await Promise.all([source.close(), target.close()])
    }
  })
}

/** A folder that only this user can read, and that is gone afterwards. */
export async function inScratchFolder<T>(
  parent: string,
  work: (scratch: string) => Promise<T>,
): Promise<T> {
  let scratch: string
  try {
    mkdirSync(parent, { recursive: true, mode: 0o700 })
    scratch = mkdtempSync(join(parent, '.jeongbon-partial-'))
  } catch (cause) {
    throw new UsageError('FOLDER_UNUSABLE', `Cannot write to ${parent}: ${messageOf(cause)}.`, {
      hint: 'Name a folder that you can write to.',
      cause,
    })
  }
  try {
    return await work(scratch)
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}

import { chmodSync, existsSync, statSync } from 'node:fs'
import { copyFile } from 'node:fs/promises'
import { sql } from 'kysely'
import { migrate } from '../../catalog/migrations.js'
import { catalogFile } from '../../catalog/open.js'
import { openSqlite } from '../../catalog/sqlite.js'
import type { Store } from '../../catalog/types.js'
import { JeongbonError, messageOf, UsageError } from '../../support/errors.js'
import type { Workspace } from '../../workspace/workspace.js'
import { inScratchFolder } from './backup.js'

const HINT = 'Name a file that `jeongbon backup` wrote.'

type Use<T> = (source: Store) => Promise<T>

/** Opens a copy, so that bringing an older format up to date leaves the backup as it is. */
export function usingBackup<T>({ folder }: Workspace, file: string, use: Use<T>): Promise<T> {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) {
    throw new UsageError('BACKUP_UNUSABLE', `${file} is not a file.`, { hint: HINT })
  }
  if (existsSync(`${file}-wal`) && existsSync(`${file}-shm`)) {
    throw new UsageError('BACKUP_UNUSABLE', `${file} is a catalog in use, not a backup.`, {
      hint: 'Run `jeongbon backup` on its data folder, and restore the file that it writes.',
    })
  }
  return inScratchFolder(folder, async (scratch) => {
    const copy = catalogFile(scratch)
    await copyFile(file, copy).catch((cause: unknown) => {
      throw new UsageError('BACKUP_UNUSABLE', `Cannot read the backup: ${messageOf(cause)}.`, {
        hint: HINT,
        cause,
      })
    })
    chmodSync(copy, 0o600)
    return using(copy, async (source) => {
      await assertSound(source, file)
      await migrate(source)
      return use(source)
    })
  })
}

export function usingEmbedded<T>({ folder, config }: Workspace, use: Use<T>): Promise<T> {
  const file = catalogFile(folder)
  if (!config.catalog) {
    throw new UsageError('CONFIG_INVALID', 'The configuration names no catalog to copy to.', {
      hint: 'Add `catalog: postgres://…` to jeongbon.yaml, then run the command again.',
    })
  }
  if (!statSync(file, { throwIfNoEntry: false })?.size) {
    throw new UsageError('CATALOG_EMPTY', `There is no embedded catalog in ${folder}.`, {
      hint: 'Name its data folder with --data.',
    })
  }
  return using(file, async (source) => {
    await migrate(source)
    return use(source)
  })
}

async function using<T>(file: string, use: Use<T>): Promise<T> {
  const source = openSqlite(file)
  try {
    return await use(source)
  } finally {
    await source.close()
  }
}

async function assertSound(source: Store, file: string): Promise<void> {
  try {
    await source.read(async (db) => {
      await db.selectFrom('catalog_info').select('format').executeTakeFirstOrThrow()
      const { rows } = await sql<{ quick_check: string }>`pragma quick_check(1)`.execute(db)
      if (rows[0]?.quick_check !== 'ok') throw new Error(rows[0]?.quick_check)
    })
  } catch (cause) {
    throw new JeongbonError('BACKUP_UNUSABLE', `${file} is damaged, or is not a backup.`, {
      hint: `Nothing was changed. ${HINT}`,
      cause,
    })
  }
}

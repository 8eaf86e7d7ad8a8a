import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Context } from '../support/context.js'
import { messageOf, UsageError } from '../support/errors.js'
import { createPrivateFile, restrictDataFolder } from '../support/private-files.js'
import { migrate } from './migrations.js'
import { IN_MEMORY, openSqlite } from './sqlite.js'
import type { Catalog, Store } from './types.js'

export interface CatalogPlace {
  readonly folder: string
  /** PostgreSQL; without it, the catalog is a SQLite file in the folder. */
  readonly url?: string | undefined
  /** When false, a catalog that does not exist reads as empty and leaves no files behind. */
  readonly create?: boolean
}

export function catalogFile(folder: string): string {
  return join(folder, 'catalog.sqlite')
}

async function openStore(place: CatalogPlace, context: Context): Promise<Store> {
  restrictDataFolder(place.folder)
  if (place.url) return (await import('./postgres.js')).openPostgres(place.url, context)

  const file = catalogFile(place.folder)
  if (place.create === false && !existsSync(file)) return openSqlite(IN_MEMORY)
  try {
    // It holds every document's text, whoever may read it.
    createPrivateFile(file)
  } catch (cause) {
    throw new UsageError(
      'DATA_FOLDER_UNUSABLE',
      `Cannot use the data folder: ${messageOf(cause)}.`,
      {
        hint: 'Name a folder that you can write to with --data.',
        cause,
      },
    )
  }
  return openSqlite(file)
}

export async function openCatalog(place: CatalogPlace, context: Context): Promise<Catalog> {
  const store = await openStore(place, context)
  try {
    return { ...store, id: await migrate(store) }
  } catch (error) {
    await store.close()
    throw error
  }
}

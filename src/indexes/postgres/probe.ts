import type { Context } from '../../support/context.js'
import { JeongbonError } from '../../support/errors.js'
import type { IndexSettings } from '../settings.js'
import { openDatabase } from './database.js'

interface Facts {
  readonly server: string
  readonly isStandby: boolean
  readonly canCreate: boolean | null
  readonly isSuperuser: boolean
  readonly installed: string | null
  readonly available: string | null
}

const FACTS = `
  select split_part(current_setting('server_version'), ' ', 1) as server,
    pg_is_in_recovery() as "isStandby",
    has_schema_privilege(current_schema(), 'create') as "canCreate",
    current_setting('is_superuser')::boolean as "isSuperuser",
    installed_version as installed, default_version as available
  from (select) one left join pg_available_extensions on name = 'vector'`

export async function probe(
  settings: IndexSettings,
  context: Context,
  needsVectors: boolean,
): Promise<string> {
  const { transaction, close } = await openDatabase(settings, context)
  const rows = await transaction((query) => query<Facts>(FACTS), undefined).finally(close)
  const [{ server, isStandby, canCreate, isSuperuser, installed, available }] = rows as [Facts]
  const line = `PostgreSQL ${server}`
  const refusal = (problem: string, hint: string) =>
    new JeongbonError('INDEX_REJECTED', `${line} ${problem}.`, { hint })

  if (isStandby) throw refusal('is a read-only standby', 'Point the URL at the primary server.')
  if (!canCreate) {
    throw refusal('does not let this user create tables', 'Grant it CREATE on its schema.')
  }
  if (!needsVectors) return line

  const pgvector = installed ?? available
  if (!pgvector || pgvector.localeCompare('0.8', 'en', { numeric: true }) < 0) {
    throw refusal(
      pgvector ? `has pgvector ${pgvector}, which is too old` : 'lacks pgvector',
      `Install pgvector 0.8.4 or later${installed ? ', then run ALTER EXTENSION vector UPDATE' : ''}.`,
    )
  }
  if (!installed && !isSuperuser) {
    throw refusal(
      'has not enabled pgvector in this database',
      'Have an administrator run CREATE EXTENSION vector in it.',
    )
  }
  return `${line}, pgvector ${pgvector}`
}

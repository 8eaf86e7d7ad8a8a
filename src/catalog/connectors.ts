import type { ConnectorRow } from './tables.js'
import type { Database } from './types.js'

export function readConnectors(db: Database, tenant: string): Promise<ConnectorRow[]> {
  return db.selectFrom('connectors').selectAll().where('tenant', '=', tenant).execute()
}

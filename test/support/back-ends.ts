import { inject } from 'vitest'
import type { Settings } from '../../src/config/schema.js'

/** Where a test's catalog and index live: embedded, unless its vitest project asks for PostgreSQL. */
export async function backEndSettings(): Promise<Settings> {
  if (inject('backEnd') !== 'postgres') return {}
  const { freshSchemaUrl } = await import('../servers/postgres-schema.js')
  return { catalog: await freshSchemaUrl(), index: { type: 'postgres' } }
}

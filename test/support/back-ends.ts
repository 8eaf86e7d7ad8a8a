import type { Settings } from '../../src/config/schema.js'

/** Where a test's catalog, index and cache live. */
export async function backEndSettings(): Promise<Settings> {
  return {}
}

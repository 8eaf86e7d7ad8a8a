import { randomBytes } from 'node:crypto'
import pg from 'pg'
import { urls } from './urls.js'

async function execute(statement: string) {
  const client = new pg.Client(urls.postgres)
  await client.connect()
  await client.query(statement).finally(() => client.end())
}

/** An empty schema on the running server. */
export async function createSchema() {
  const schema = `test_${randomBytes(6).toString('hex')}`
  // In `public`, since an extension goes with the schema that holds it; and by one test at a time.
  await execute(`select pg_advisory_xact_lock(1);
    create extension if not exists vector schema public; create schema ${schema}`)
  const url = new URL(urls.postgres)
  url.searchParams.set('options', `-csearch_path=${schema},public`)
  return { url: url.href, drop: () => execute(`drop schema ${schema} cascade`) }
}

/** The URL of an empty schema, which is dropped when the test ends. */
export async function freshSchemaUrl() {
  const { onTestFinished } = await import('vitest')
  const { url, drop } = await createSchema()
  onTestFinished(drop)
  return url
}

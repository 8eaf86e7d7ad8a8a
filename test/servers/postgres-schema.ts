import { randomBytes } from 'node:crypto'
import pg from 'pg'
import { onTestFinished } from 'vitest'
import { controlServer, isControlled, urls } from './urls.js'

let started: Promise<void> | undefined

async function execute(statement: string) {
  const client = new pg.Client(urls.postgres)
  await client.connect()
  await client.query(statement).finally(() => client.end())
}

/** The URL of an empty schema, which is dropped when the test ends. Starts the server if need be. */
export async function freshSchemaUrl() {
  if (isControlled('postgres')) started ??= controlServer('start', 'postgres')
  await started
  const schema = `test_${randomBytes(6).toString('hex')}`
  // In `public`, since an extension goes with the schema that holds it.
  await execute(`create extension if not exists vector schema public; create schema ${schema}`)
  onTestFinished(() => execute(`drop schema ${schema} cascade`))
  const url = new URL(urls.postgres)
  url.searchParams.set('options', `-csearch_path=${schema},public`)
  return url.href
}

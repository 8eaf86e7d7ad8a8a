import { randomBytes } from 'node:crypto'
import { describe, expect, onTestFinished, test } from 'vitest'
import { openEmbeddedIndex } from '../../../src/indexes/embedded/index.js'
import { openIndex } from '../../../src/indexes/open.js'
import { openDatabase } from '../../../src/indexes/postgres/database.js'
import { searchKeywords } from '../../../src/indexes/postgres/keyword-search.js'
import { tablesOf } from '../../../src/indexes/postgres/tables.js'
import { searchVectors } from '../../../src/indexes/postgres/vector-search.js'
import { indexSchema } from '../../../src/indexes/settings.js'
import { openPool } from '../../../src/support/postgres.js'
import { anyOf, idOf, passage, scattered, times, uniqueAddress } from '../../indexes/fixtures.js'
import { certificateFile, isControlled, urls } from '../urls.js'
import { useServer } from '../use-server.js'
import { faultFrom, place, SECRET, serverIndex } from './index-fixtures.js'
import { describeServerIndex } from './index-suite.js'

const server = serverIndex('postgres')
const context = { env: process.env }
useServer('postgres')

/** Skewed like words: a few terms are everywhere and most are rare. */
const wordsOf = (seed, count) =>
  [...scattered(seed, count)].map(
    (value) => `w${Math.floor(200 ** Math.min(1, Math.abs(value) * count ** 0.5 * 0.6))}`,
  )
const worded = (name, seed) =>
  passage(`${name}`, {
    terms: wordsOf(seed, 3 + (seed % 40)),
    vector: scattered(seed),
    tags: [`t${seed % 3}`],
  })
const queries = times(20, (n) => ({
  terms: [...new Set(wordsOf(9000 + n, 6))].map((term, at) => ({ term, weight: 1 / (1 + at) })),
  filter: n % 2 ? [anyOf('t1')] : [],
  limit: 10,
}))
const scoresOf = (hits) => hits.map(({ score }) => expect.closeTo(score, 6))

async function inTransaction(work) {
  const settings = indexSchema.parse({ type: 'postgres', url: urls.postgres })
  const database = await openDatabase(settings, context)
  return database.transaction(work, undefined).finally(database.close)
}

describe('ranking', () => {
  test('BM25 scores equal the embedded index’s after racing edits and removals', async () => {
    const address = uniqueAddress()
    const [index, rival] = [
      await server.openForTest({}, address),
      await server.openForTest({}, address),
    ]
    const final = times(400, (n) => worded(n, n))
    await Promise.all([
      index.upsert(times(600, (n) => worded(n, n + 1000))),
      rival.upsert(times(600, (n) => worded(599 - n, n + 2000))),
    ])
    const surplus = times(200, (n) => idOf(`${400 + n}`))
    await Promise.all([
      index.upsert(final),
      rival.remove(surplus),
      index.remove(surplus.toReversed()),
    ])

    const embedded = await openEmbeddedIndex(place.folder, address)
    onTestFinished(() => embedded.close())
    await embedded.upsert(final)
    for (const query of queries) {
      const expected = await embedded.search(query)
      expect(expected).toHaveLength(10)
      expect((await index.search(query)).map(({ score }) => score)).toEqual(scoresOf(expected))
    }
  })

  test('past the limit of postings, common terms still count in each score', async () => {
    const address = uniqueAddress()
    const index = await server.openForTest({}, address)
    await index.upsert(times(400, (n) => worded(n, n)))
    for (const wanted of queries) {
      const all = await index.search({ ...wanted, limit: 400 })
      const exact = new Map(all.map(({ id, score }) => [id, score]))
      const hits = await inTransaction((query) =>
        searchKeywords(query, tablesOf(address), wanted, 50),
      )
      expect(hits).toHaveLength(10)
      for (const { id, score } of hits) expect(score).toBeCloseTo(exact.get(id), 6)
    }
  })

  test('a graph walk that ends short falls back to an exact scan', async () => {
    const address = uniqueAddress()
    const index = await server.openForTest({}, address)
    await index.upsert(
      times(1500, (n) => passage(`${n}`, { vector: scattered(n), tags: [`t${n % 100}`] })),
    )
    const wanted = { vector: scattered(-5), filter: [anyOf('t7')], limit: 10 }
    const sizes = []
    const hits = await inTransaction(async (query) => {
      await query(`select '[1]'::vector; set local hnsw.max_scan_tuples = 1`)
      const watched = async (text, values) => {
        const rows = await query(text, values)
        if (text.includes('<=>')) sizes.push(rows.length)
        return rows
      }
      return searchVectors(watched, tablesOf(address), wanted, 0)
    })
    expect(sizes.map((size) => size < 10)).toEqual([true, false])
    expect(hits).toEqual(await index.search(wanted))
  })

  test('vectors too long for the graph are searched exactly', async () => {
    const index = await server.openForTest({}, uniqueAddress(4096))
    await index.upsert(times(5, (n) => passage(`${n}`, { vector: scattered(n, 4096) })))
    const hits = await index.search({ vector: scattered(3, 4096), filter: [], limit: 1 })
    expect(hits).toMatchObject([{ id: idOf('3') }])
  })
})

describe.runIf(isControlled('postgres'))('logging in', () => {
  /** A user with a password, who must use TLS, and an empty database that it does not own. */
  async function newAccount() {
    const name = `jeongbon_test_${randomBytes(6).toString('hex')}`
    const url = urls.postgres.replace(/postgres$/, name)
    const runAt = async (at, ...statements) => {
      const pool = await openPool(at, context)
      for (const statement of statements) await pool.query(statement)
      await pool.end()
    }
    await runAt(
      urls.postgres,
      `create user ${name} password '${SECRET}'`,
      `create database ${name}`,
    )
    onTestFinished(() => runAt(urls.postgres, `drop database ${name} (force)`, `drop user ${name}`))
    return {
      name,
      url: url.replace('postgres@', `${name}@`),
      ca: await certificateFile(),
      administer: (statement) => runAt(url, statement),
    }
  }

  test('the probe names each thing to fix, until the index works over TLS', async () => {
    const { name, url, ca, administer } = await newAccount()
    const login = { url, ca, env: { PGPASSWORD: SECRET } }
    const faultWith = (settings) => faultFrom(server.probe({ ...login, ...settings }))
    expect(await faultWith({ ca: undefined, url: `${url}?sslmode=disable` })).toMatchObject({
      code: 'INDEX_UNAUTHORISED',
    })
    expect(await faultWith({ ca: undefined, url: `${url}?sslmode=verify-full` })).toMatchObject({
      code: 'INDEX_UNTRUSTED',
    })
    for (const env of [{}, { PGPASSWORD: `${SECRET}x` }]) {
      expect(await faultWith({ env })).toMatchObject({
        code: 'INDEX_UNAUTHORISED',
        retryable: false,
      })
    }
    await expect
      .poll(() => process.getActiveResourcesInfo(), { timeout: 20_000 })
      .not.toContain('TCPSocketWrap')
    expect((await faultWith({ url: `${url}_absent` })).message).toContain('no such database')
    expect((await faultWith({})).hint).toContain('Grant it CREATE')
    await administer(`grant create on schema public to ${name}`)
    expect((await faultWith({})).hint).toContain('CREATE EXTENSION vector')
    await administer('create extension vector')

    for (const settings of [
      login,
      { url, ca, passwordEnv: 'MINE', env: { MINE: SECRET } },
      { url, env: { PGPASSWORD: SECRET, PGSSLROOTCERT: ca } },
      { url: url.replace('@', `:${encodeURIComponent(SECRET)}@`), ca },
    ]) {
      expect(await server.probe(settings)).toMatch(/^PostgreSQL \d+\.\d+, pgvector 0\.\d+\.\d+$/)
    }
    const index = await server.open(uniqueAddress(), login)
    await index.upsert([passage('a')])
    expect(await index.count()).toBe(1)
    await index.close()
  })

  test('keywords alone need no extension, and share the catalog’s URL', async () => {
    const { name, url, ca, administer } = await newAccount()
    await administer(`grant create on schema public to ${name}`)
    const index = await openIndex(
      indexSchema.parse({ type: 'postgres' }),
      uniqueAddress(0),
      { ...place, catalogUrl: url },
      { env: { PGPASSWORD: SECRET, PGSSLROOTCERT: ca } },
    )
    await index.upsert([{ ...passage('a'), vector: undefined }])
    expect(await index.count()).toBe(1)
    await index.close()
  })
})

describeServerIndex(server)

import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import { describe, expect, onTestFinished, test } from 'vitest'
import { openPool, postgresError } from '../../src/support/postgres.js'
import { isControlled, urls } from './urls.js'
import { useServer } from './use-server.js'

useServer('postgres')

const SSL_REQUEST = 80_877_103

/** Whether each of several connections that are made at once is encrypted. */
async function encrypted(url: string, env = {}) {
  const pool = await openPool(url, { env })
  const query = () => pool.query('select ssl from pg_stat_ssl where pid = pg_backend_pid()')
  try {
    const results = await Promise.all([query(), query(), query()])
    return [...new Set(results.map(({ rows }) => rows[0].ssl))]
  } catch (error) {
    return postgresError(error, url, 'CATALOG').code
  } finally {
    await pool.end()
  }
}

/** The real server, behind a front that declines TLS as a server without it does. */
async function withoutTls() {
  const url = new URL(urls.postgres)
  const port = Number(url.port)
  const front = createServer((client) => {
    client.on('error', () => {})
    client.once('data', (first) => {
      const server = connect(port, url.hostname).on('error', () => {})
      if (first.readInt32BE(4) === SSL_REQUEST) client.write('N')
      else server.write(first)
      client.pipe(server).pipe(client)
      client.on('close', () => server.destroy())
    })
  })
  await once(front.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void front.close())
  url.port = String(front.address().port)
  return url.href
}

describe.runIf(isControlled('postgres'))('TLS is chosen as psql chooses it', () => {
  test.each([
    ['', [true], [false]],
    ['?sslmode=prefer', [true], [false]],
    ['?sslmode=allow', [false], [false]],
    ['?sslmode=disable', [false], [false]],
    ['?sslmode=require', [true], 'CATALOG_UNTRUSTED'],
    ['?sslmode=verify-full', 'CATALOG_UNTRUSTED', 'CATALOG_UNTRUSTED'],
    ['?sslrootcert=system', 'CATALOG_UNTRUSTED', 'CATALOG_UNTRUSTED'],
  ])('with %j', async (query, offered, declined) => {
    expect(await encrypted(urls.postgres + query)).toEqual(offered)
    expect(await encrypted((await withoutTls()) + query)).toEqual(declined)
  })

  test('a user whom the server admits only over TLS gets in', async () => {
    const name = `jeongbon_test_${randomBytes(6).toString('hex')}`
    const admin = await openPool(urls.postgres, { env: {} })
    await admin.query(`create user ${name} password 'secret'`)
    onTestFinished(() => admin.query(`drop user ${name}`).then(() => admin.end()))
    const url = urls.postgres.replace('postgres@', `${name}@`)

    for (const PGSSLMODE of [undefined, 'allow']) {
      expect(await encrypted(url, { PGPASSWORD: 'secret', PGSSLMODE })).toEqual([true])
      expect(await encrypted(url, { PGPASSWORD: 'wrong', PGSSLMODE })).toBe('CATALOG_UNAUTHORISED')
    }
    const plain = (await withoutTls()).replace('postgres@', `${name}@`)
    expect(await encrypted(plain, { PGPASSWORD: 'secret' })).toBe('CATALOG_UNAUTHORISED')
  })
})

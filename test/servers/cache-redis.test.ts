import { randomUUID } from 'node:crypto'
import { Redis } from 'iovalkey'
import { describe, expect, onTestFinished, test } from 'vitest'
import { openRedisCache, probeRedis } from '../../src/cache/redis.js'
import { times } from '../indexes/fixtures.js'
import { tcpFront } from './fronts.js'
import { faultFrom, SECRET } from './indexes/index-fixtures.js'
import { certificateFile, controlServer, isControlled, urls } from './urls.js'
import { useServer } from './use-server.js'

useServer('valkey')
const context = { env: process.env }
const eventually = (read) => expect.poll(read, { timeout: 30_000 })

async function open({ url = urls.valkey, namespace = randomUUID(), env = process.env } = {}) {
  const cache = await openRedisCache(url, namespace, { env })
  onTestFinished(() => cache.close())
  return cache
}

/** Connected already, so that a busy machine does not turn its first call into a miss. */
async function openWarm(options?) {
  const cache = await open(options)
  await cache.count('acme')
  return cache
}

async function administer(...words) {
  const client = new Redis(urls.valkey)
  return client.call(...words).finally(() => client.disconnect())
}

const storeAndRead = async (cache) => {
  await cache.set('acme', 'key', '연차는 15일', 60)
  return cache.get('acme', 'key')
}

test('keeps an answer for its time to live, for every process', async () => {
  const namespace = randomUUID()
  const [writer, reader] = [await openWarm({ namespace }), await openWarm({ namespace })]
  await writer.set('acme', 'long', '연차는 15일 🙂', 60)
  await writer.set('acme', 'short', 'old', 60)
  await writer.set('acme', 'short', 'new', 0.05)
  await eventually(() => reader.get('acme', 'short')).toBeUndefined()
  expect(await reader.get('acme', 'long')).toBe('연차는 15일 🙂')
  expect(await reader.count('acme')).toBe(1)
})

test('clearing erases one tenant of one catalog, however many keys and whatever its name', async () => {
  const [cache, other] = [await openWarm(), await openWarm()]
  for (const tenant of ['a', 'a:b', '*']) await cache.set(tenant, 'key', tenant, 60)
  await other.set('*', 'key', 'other', 60)
  await Promise.all(times(2500, (n) => cache.set('*', `${n}`, 'answer', 60)))
  expect(await cache.count('*')).toBe(2501)

  await cache.clear('*')
  expect(await cache.count('*')).toBe(0)
  await cache.clear('a')
  await eventually(() => cache.get('a:b', 'key')).toBe('a:b')
  expect(await cache.get('a', 'key')).toBeUndefined()
  expect(await other.get('*', 'key')).toBe('other')
})

test('a hanging server is a miss, is not waited for twice, and is used again later', async () => {
  const front = await tcpFront(urls.valkey)
  const cache = await openWarm({ url: front.url })
  expect(await storeAndRead(cache)).toBe('연차는 15일')
  front.isSilent = true
  expect(await cache.get('acme', 'key')).toBeUndefined()
  const nextTurn = new Promise((resolve) => setImmediate(resolve, 'waited'))
  expect(await Promise.race([storeAndRead(cache), nextTurn])).toBeUndefined()
  front.isSilent = false
  await eventually(() => cache.get('acme', 'key')).toBe('연차는 15일')
})

test.for([
  'http://127.0.0.1',
  `redis://:${SECRET}@`,
  'redis://127.0.0.1/x',
  `${urls.valkey}?password=s3cr3t`,
])('a URL that cannot be used is refused (%#)', async (url) => {
  expect(await faultFrom(open({ url }))).toMatchObject({ code: 'CONFIG_INVALID' })
})

describe.runIf(isControlled('valkey'))('a server that the test controls', () => {
  test('down, it is a miss that a purge reports; restarted, it is used again', async () => {
    const cache = await openWarm()
    await cache.set('acme', 'key', 'answer', 60)
    try {
      await controlServer('kill', 'valkey')
      expect(await storeAndRead(cache)).toBeUndefined()
      expect(await storeAndRead(await open())).toBeUndefined()
      for (const call of [() => cache.clear('acme'), () => probeRedis(urls.valkey, context)]) {
        expect(await faultFrom(call())).toMatchObject({
          code: 'CACHE_UNREACHABLE',
          retryable: true,
        })
      }
    } finally {
      await controlServer('start', 'valkey')
    }
    expect(await cache.count('acme')).toBe(0)
    await eventually(() => storeAndRead(cache)).toBe('연차는 15일')
  })

  test('full, it stores nothing but still serves and clears', async () => {
    const cache = await openWarm()
    await cache.set('acme', 'old', 'answer', 60)
    await administer('config', 'set', 'maxmemory', '1')
    onTestFinished(() => administer('config', 'set', 'maxmemory', '0'))
    expect(await storeAndRead(cache)).toBeUndefined()
    expect(await cache.get('acme', 'old')).toBe('answer')
    expect(await faultFrom(probeRedis(urls.valkey, context))).toMatchObject({ code: 'CACHE_FULL' })
    await cache.clear('acme')
    expect(await cache.count('acme')).toBe(0)
  })

  test('a user with four commands and no KEYS logs in from the environment, over TLS', async () => {
    const rules = ['on', `>${SECRET}`, '~jeongbon:*', '+get', '+set', '+scan', '+unlink']
    await administer('acl', 'setuser', 'kim', ...rules)
    onTestFinished(() => administer('acl', 'deluser', 'kim'))
    const untrusted = urls.valkeyTls.replace('//', '//kim@')
    const url = `${untrusted}?ca=${await certificateFile()}`
    const env = { JEONGBON_CACHE_PASSWORD: SECRET }

    const cache = await openWarm({ url, env })
    expect(await storeAndRead(cache)).toBe('연차는 15일')
    await cache.clear('acme')
    expect(await cache.count('acme')).toBe(0)
    const inUrl = url.replace('kim@', `kim:${encodeURIComponent(SECRET)}@`)
    expect(await probeRedis(inUrl, { env: {} })).toBe('Redis or Valkey')

    expect(await faultFrom(probeRedis(untrusted, { env }))).toMatchObject({
      code: 'CACHE_UNTRUSTED',
    })
    const wrong = { env: { JEONGBON_CACHE_PASSWORD: `${SECRET}x` } }
    expect(await faultFrom(probeRedis(url, wrong))).toMatchObject({ code: 'CACHE_UNAUTHORISED' })
    expect(await storeAndRead(await open({ url, ...wrong }))).toBeUndefined()
  })

  test('the probe names the version, and refuses a database that does not exist', async () => {
    expect(await probeRedis(`${urls.valkey}/3`, context)).toMatch(/^Valkey \d+\.\d+\.\d+$/)
    const fault = await faultFrom(probeRedis(`${urls.valkey}/99`, context))
    expect(fault).toMatchObject({ code: 'CACHE_REJECTED' })
  })
})

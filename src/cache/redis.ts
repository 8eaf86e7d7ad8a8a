import { hashOf } from '../identity/hash.js'
import type { Context } from '../support/context.js'
import { JeongbonError } from '../support/errors.js'
import { withRetries } from '../support/retry.js'
import { openConnection } from './redis-connection.js'
import type { AnswerCache } from './types.js'

/** How long a request waits for the cache. */
const PATIENCE_MS = 250
/** How long a cache that failed to answer is left alone. */
const REST_MS = 1000
const SCAN_KEYS = 1000

/**
 * The exact cache on Redis or Valkey. `namespace` keeps catalogs that share a server apart.
 * Opening sends no request.
 */
export async function openRedisCache(
  url: string,
  namespace: string,
  context: Context,
): Promise<AnswerCache> {
  const { run, close } = await openConnection(url, context)
  // A hash names no tenant, and holds nothing that SCAN would take for a pattern.
  const prefixOf = (tenant: string) => `jeongbon:${hashOf(namespace, tenant).slice(0, 32)}:`
  let overdue = 0
  let restsUntil = 0

  /** Resolves to nothing on a failure or a delay, and at once while an earlier call is overdue. */
  async function quickly<T>(work: () => Promise<T>): Promise<T | undefined> {
    if (overdue > 0 || performance.now() < restsUntil) return undefined
    const outcome = work().catch((error: unknown) => {
      const isRefusal = error instanceof JeongbonError && /FULL|REJECTED/.test(error.code)
      if (!isRefusal) restsUntil = performance.now() + REST_MS
      return undefined
    })
    if (await settlesWithin(outcome, PATIENCE_MS)) return outcome
    overdue++
    void outcome.then(() => overdue--)
    return undefined
  }

  async function* keysOf(tenant: string): AsyncGenerator<string[]> {
    const pattern = `${prefixOf(tenant)}*`
    let cursor = '0'
    do {
      const [next, keys] = await withRetries(() =>
        run((client) => client.scan(cursor, 'MATCH', pattern, 'COUNT', SCAN_KEYS)),
      )
      if (keys.length > 0) yield keys
      cursor = next
    } while (cursor !== '0')
  }

  return {
    async get(tenant, key) {
      return (await quickly(() => run((client) => client.get(prefixOf(tenant) + key)))) ?? undefined
    },

    async set(tenant, key, value, ttlSeconds) {
      const ttlMs = Math.ceil(ttlSeconds * 1000)
      await quickly(() => run((client) => client.set(prefixOf(tenant) + key, value, 'PX', ttlMs)))
    },

    async clear(tenant) {
      for await (const keys of keysOf(tenant)) {
        await withRetries(() => run((client) => client.unlink(keys)))
      }
    },

    async count(tenant) {
      // SCAN may return a key twice.
      const distinct = new Set<string>()
      for await (const keys of keysOf(tenant)) for (const key of keys) distinct.add(key)
      return distinct.size
    },

    close: async () => close(),
  }
}

/** One line about a working cache, such as "Valkey 9.1.0". Tries each command that the cache uses. */
export async function probeRedis(url: string, context: Context): Promise<string> {
  const { run, close } = await openConnection(url, context)
  const key = 'jeongbon:probe'
  const about = await run(async (client) => {
    await client.set(key, '', 'PX', 1000)
    await client.get(key)
    await client.scan('0', 'MATCH', key, 'COUNT', 1)
    await client.unlink(key)
    return client.info().catch(() => '')
  }).finally(close)

  const field = (name: string) => about.match(new RegExp(`^${name}:(\\S+)`, 'm'))?.[1]
  if (field('cluster_enabled') === '1') {
    throw new JeongbonError('CACHE_REJECTED', 'The cache server is in cluster mode.', {
      hint: 'Use a server that is not: a purge must reach every key through one connection.',
    })
  }
  if (field('valkey_version')) return `Valkey ${field('valkey_version')}`
  return field('redis_version') ? `Redis ${field('redis_version')}` : 'Redis or Valkey'
}

function settlesWithin(promise: Promise<unknown>, limitMs: number): Promise<boolean> {
  return new Promise((resolve) => {
    // After a busy spell, timers run before the sockets are read; a waiting reply is not late.
    const timer = setTimeout(() => setImmediate(resolve, false), limitMs)
    void promise.then(() => {
      clearTimeout(timer)
      resolve(true)
    })
  })
}

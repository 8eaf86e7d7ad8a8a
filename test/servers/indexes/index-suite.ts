import { describe, expect, test } from 'vitest'
import { sha256 } from '../../../src/identity/hash.js'
import {
  entriesOf,
  idOf,
  keyOf,
  passage,
  scattered,
  times,
  unit,
  weighted,
} from '../../indexes/fixtures.js'
import { describeIndex } from '../../indexes/suite.js'
import { tcpFront } from '../fronts.js'
import { controlServer, isControlled, urls } from '../urls.js'
import { faultFrom, isLongRun } from './index-fixtures.js'

const everything = { filter: [], limit: 10 }

/** The shared suite, and what any index on a server must also survive. */
export function describeServerIndex({ type, open, openForTest, probe }) {
  // Filling a graph with 30,000 vectors takes a minute or more on each server.
  describeIndex(type, open, { heavy: isLongRun })

  describe(`${type} as a server`, () => {
    test('one call lists or retires 50,000 ids within the limits of a request', async () => {
      const index = await openForTest()
      const stored = times(2500, (n) =>
        passage(`${n * 20}`, { document: 'a', vector: scattered(n) }),
      )
      await index.upsert([...stored, passage('kept')])
      const keys = [...times(50_000, (n) => sha256(`${n}`)), keyOf('a')]
      const listed = (await entriesOf(index, keys)).map(({ id }) => id)
      expect(listed.sort()).toEqual(stored.map(({ id }) => id).sort())

      await index.remove(times(50_000, (n) => idOf(`${n}`)))
      expect(await entriesOf(index)).toMatchObject([{ id: idOf('kept') }])
      expect(await index.search({ ...everything, vector: unit([0, 1]) })).toHaveLength(1)
    })

    test('a silent server fails after three attempts, and works again when it answers', async () => {
      const front = await tcpFront(urls[type])
      const index = await openForTest({ url: front.url, timeoutMs: 200 })
      front.isSilent = true
      const fault = await faultFrom(index.count())
      expect(fault).toMatchObject({ code: 'INDEX_UNREACHABLE', retryable: true })
      // `fetch` replaces an aborted connection before it is needed.
      expect(front.connections).toBeGreaterThanOrEqual(3)
      expect(front.connections).toBeLessThanOrEqual(6)
      front.isSilent = false
      await expect.poll(() => index.count(), { timeout: 30_000 }).toBe(0)
    })

    test('an abort ends a call that the server never answers', async () => {
      const front = await tcpFront(urls[type])
      const index = await openForTest({ url: front.url, timeoutMs: 3_600_000 })
      await index.upsert([passage('a')])
      front.isSilent = true
      // First on an open connection, then while connecting.
      for (const _ of [1, 2]) {
        const call = index.search({ ...everything, vector: unit([1]) }, AbortSignal.timeout(100))
        await expect(call).rejects.toMatchObject({ name: 'TimeoutError' })
      }
      front.cut()
    })

    test('a kill loses no acknowledged write, and the same handle works after a restart', async (context) => {
      context.skip(!isControlled(type), 'the server is not ours to kill')
      const index = await openForTest()
      const batch = (from) =>
        times(300, (n) => passage(`${from + n}`, { vector: scattered(from + n) }))
      await index.upsert([...batch(0), passage('gone'), passage('narrowed')])
      await index.remove([idOf('gone')])
      await index.upsert([passage('narrowed', { tags: ['hr'] })])

      let acknowledged = 300
      const cutShort = faultFrom(
        (async () => {
          for (; ; acknowledged += 300) await index.upsert(batch(acknowledged))
        })(),
      )
      try {
        await controlServer('kill', type)
        expect(await cutShort).toMatchObject({ code: 'INDEX_UNREACHABLE', retryable: true })
        expect(await faultFrom(probe())).toMatchObject({ code: 'INDEX_UNREACHABLE' })
      } finally {
        await controlServer('start', type)
      }

      const stamps = new Map((await entriesOf(index)).map(({ id, stamp }) => [id, stamp]))
      expect(times(acknowledged, (n) => idOf(`${n}`)).filter((id) => !stamps.get(id))).toEqual([])
      expect(stamps.has(idOf('gone'))).toBe(false)
      expect(await entriesOf(index, [keyOf('narrowed')])).toMatchObject([{ tags: ['hr'] }])

      await index.upsert(batch(acknowledged))
      expect(await index.count()).toBe(acknowledged + 301)
      const [nearest] = await index.search({ ...everything, vector: scattered(acknowledged) })
      expect(nearest.id).toBe(idOf(`${acknowledged}`))
      expect(await index.search({ ...everything, terms: weighted('leave') })).toHaveLength(10)
    })
  })
}

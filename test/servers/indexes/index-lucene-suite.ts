import { describe, expect, test } from 'vitest'
import { entriesOf, idOf, passage, times, uniqueAddress, weighted } from '../../indexes/fixtures.js'
import { httpFront } from '../fronts.js'
import { isControlled, urls } from '../urls.js'
import { faultFrom, isLongRun } from './index-fixtures.js'

/** What OpenSearch and Elasticsearch share. */
export function describeLuceneIndex({ type, open, openForTest, probe }) {
  async function ask(method, path, body?) {
    const headers = { 'content-type': 'application/json' }
    const reply = await fetch(urls[type] + path, { method, headers, body: JSON.stringify(body) })
    return reply.json()
  }
  const idsIn = ({ body }) => [...body.matchAll(/"_id":"(\w+)"/g)].map(([, id]) => id)

  describe.runIf(isControlled(type))(`${type} as a cluster`, () => {
    test('of the items in a bulk reply of 200, it resends the 429 and names the 400', async () => {
      const front = await httpFront(urls[type])
      const index = await openForTest({ url: front.url })
      await index.upsert([passage('first')])
      front.requests.length = 0
      front.answer = async (_, forward) => {
        if (front.requests.length > 1) return undefined
        const reply = JSON.parse((await forward()).body)
        const busy = reply.items.find(({ index }) => index._id === idOf('busy')).index
        Object.assign(busy, { status: 429, error: { type: 'rejected_execution_exception' } })
        return { status: 200, body: JSON.stringify(reply) }
      }

      const zero = passage('zero', { vector: new Float32Array(8) })
      const fault = await faultFrom(index.upsert([passage('fine'), passage('busy'), zero]))
      expect(fault).toMatchObject({ code: 'INDEX_REJECTED', retryable: false })
      expect(fault.message).toContain(`passage ${zero.id} failed`)
      expect(front.requests.slice(1).map(idsIn)).toEqual([[idOf('busy')]])
      const stored = (await entriesOf(index)).map(({ id }) => id)
      expect(stored.sort()).toEqual(['first', 'fine', 'busy'].map(idOf).sort())
    })

    test('a disk past its flood stage is reported as full', async () => {
      const address = uniqueAddress()
      const index = await openForTest({}, address)
      await index.upsert([passage('a')])
      await ask('PUT', `/${address.name}/_settings`, { 'blocks.read_only_allow_delete': true })
      const fault = await faultFrom(index.upsert([passage('b')]))
      expect(fault).toMatchObject({ code: 'INDEX_FULL', retryable: true })
    })

    test('the alias names exactly one index throughout its swaps, and after a race', async () => {
      const addresses = [uniqueAddress(), uniqueAddress()]
      const { alias } = addresses[0]
      const indexes = []
      for (const address of addresses) indexes.push(await openForTest({}, { ...address, alias }))
      const holders = async () => Object.keys(await ask('GET', `/_alias/${alias}`))
      await indexes[0].publish()

      let isSwapping = true
      const watching = (async () => {
        const seen = new Set()
        while (isSwapping) seen.add((await holders()).join())
        return [...seen]
      })()
      for (const at of [1, 0, 1, 1]) {
        await indexes[at].publish()
        expect(await holders()).toEqual([addresses[at].name])
      }
      isSwapping = false
      expect(addresses.map(({ name }) => name)).toEqual(expect.arrayContaining(await watching))

      indexes.push(await openForTest({}, { ...uniqueAddress(), alias }))
      await indexes[2].upsert([passage('a')])
      await Promise.all([indexes[0].publish(), indexes[2].publish()])
      expect(await holders()).toHaveLength(1)
    })

    test('writes show at once with refreshing off', async () => {
      const address = uniqueAddress()
      const index = await openForTest({}, address)
      await index.upsert(times(50, (n) => passage(`${n}`)))
      await ask('PUT', `/${address.name}/_settings`, { refresh_interval: -1 })
      const find = () => index.search({ terms: weighted('pay'), filter: [], limit: 10 })
      await index.upsert([passage('0', { terms: ['pay'] })])
      expect(await find()).toHaveLength(1)
      await index.remove([idOf('0')])
      expect(await find()).toEqual([])
    })

    if (isLongRun) {
      test('compacting erases what was removed a while ago', async () => {
        const address = uniqueAddress()
        const index = await openForTest({}, address)
        await index.upsert(times(50, (n) => passage(`${n}`)))
        await index.remove([idOf('0')])
        const compacted = async () => {
          await index.compact()
          return (await ask('GET', `/${address.name}/_stats/docs`))._all.primaries.docs
        }
        await expect
          .poll(compacted, { interval: 5000, timeout: 100_000 })
          .toMatchObject({ count: 49, deleted: 0 })
      })
    }

    test('search goes to another URL when one is down', async () => {
      const front = await httpFront(urls[type], { answer: () => ({ status: 503, body: '{}' }) })
      const index = await openForTest({ url: [front.url, urls[type]] })
      await index.upsert([passage('a')])
      for (const _ of [1, 2, 3]) expect(await index.count()).toBe(1)
    })

    test('the probe names the version, the wrong product and a missing nori plugin', async () => {
      expect(await probe()).toMatch(new RegExp(`^${type} \\d+\\.\\d+.*, (green|yellow)$`, 'i'))
      const other = type === 'opensearch' ? 'elasticsearch' : 'opensearch'
      expect((await faultFrom(probe({ type: other }))).hint).toContain('index.type')
      expect((await faultFrom(probe({ nori: {} }))).hint).toContain('analysis-nori')
      const index = await openForTest({ nori: {} })
      expect((await faultFrom(index.upsert([passage('a')]))).message).toMatch(/nori|korean/)
    })

    test('too many dimensions are refused on opening', async () => {
      expect((await faultFrom(open(uniqueAddress(16_001)))).message).toContain('dimensions')
    })
  })
}

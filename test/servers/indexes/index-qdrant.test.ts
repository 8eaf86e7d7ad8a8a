import { expect, test } from 'vitest'
import { openEmbeddedIndex } from '../../../src/indexes/embedded/index.js'
import { keywordAddressOf } from '../../../src/indexes/paired.js'
import { entriesOf, idOf, passage, uniqueAddress } from '../../indexes/fixtures.js'
import { httpFront } from '../fronts.js'
import { testOutage } from '../outage-suite.js'
import { isControlled, urls } from '../urls.js'
import { useServer } from '../use-server.js'
import { faultFrom, place, serverIndex } from './index-fixtures.js'
import { describeHttpIndex } from './index-http-suite.js'
import { describeServerIndex } from './index-suite.js'
import { testAsOf, testMove } from './site-on-index.js'

const server = serverIndex('qdrant')
useServer('qdrant')
describeHttpIndex(server)
describeServerIndex(server)
testAsOf('qdrant')
testMove('qdrant')
testOutage('qdrant', 'outbox:indexed', async () => ({
  index: { type: 'qdrant', url: urls.qdrant },
}))

test('publishing moves the alias', async () => {
  const { alias } = uniqueAddress()
  const headers = { 'api-key': process.env.JEONGBON_INDEX_API_KEY ?? '' }
  for (const address of [uniqueAddress(), uniqueAddress()]) {
    await (await server.openForTest({}, { ...address, alias })).publish()
    const { result } = await (await fetch(`${urls.qdrant}/aliases`, { headers })).json()
    expect(result.aliases.filter(({ alias_name }) => alias_name === alias)).toEqual([
      { alias_name: alias, collection_name: address.name },
    ])
  }
})

test.runIf(isControlled('qdrant'))('a write that is only queued does not count', async () => {
  const front = await httpFront(urls.qdrant)
  const index = await server.openForTest({ url: front.url })
  await index.upsert([passage('a')])
  front.answer = () => ({ status: 200, body: '{"result":{"status":"wait_timeout"}}' })
  expect(await faultFrom(index.remove([idOf('a')]))).toMatchObject({ retryable: true })
})

test('a passage that only one leg holds is listed as damaged', async () => {
  const address = uniqueAddress()
  const index = await server.openForTest({}, address)
  await index.upsert([passage('whole'), passage('half')])
  const keywords = await openEmbeddedIndex(place.folder, keywordAddressOf(address))
  await keywords.remove([idOf('half')])
  await keywords.upsert([{ ...passage('stray'), vector: undefined }])
  await keywords.close()
  const stamps = Object.fromEntries((await entriesOf(index)).map(({ id, stamp }) => [id, stamp]))
  expect(stamps).toEqual({ [idOf('whole')]: 'first', [idOf('half')]: '', [idOf('stray')]: '' })
})

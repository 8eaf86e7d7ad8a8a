import { expect, test } from 'vitest'
import { problemsOf } from '../../admin/fixtures.js'
import { testOutage } from '../outage-suite.js'
import { urls } from '../urls.js'
import { useServer } from '../use-server.js'
import { serverIndex } from './index-fixtures.js'
import { describeHttpIndex } from './index-http-suite.js'
import { describeLuceneIndex } from './index-lucene-suite.js'
import { describeServerIndex } from './index-suite.js'
import { siteOn, testAsOf, testMove } from './site-on-index.js'

const server = serverIndex('opensearch')
useServer('opensearch')
describeHttpIndex(server)
describeLuceneIndex(server)
describeServerIndex(server)
testAsOf('opensearch')
testMove('opensearch')
testOutage('opensearch', 'outbox:indexed', async () => ({
  index: { type: 'opensearch', url: urls.opensearch },
}))

test('the alias follows the serving generation, and a purge needs the same index', async () => {
  const site = await siteOn('opensearch')
  const holders = async () =>
    Object.keys(await (await fetch(`${urls.opensearch}/${site.address.alias}/_alias`)).json())
  expect(await holders()).toEqual([site.address.name])

  const { generations } = (await site.open({ chunking: { size: 300 } })).jeongbon
  const { generation } = await generations.build()
  await generations.switch()
  expect(await holders()).toEqual([expect.not.stringMatching(site.address.name)])
  await generations.rollback()
  await generations.retire(generation.id)
  expect(await holders()).toEqual([site.address.name])

  const unconfigured = await site.open({ index: { type: 'embedded' } })
  expect((await unconfigured.jeongbon.documents.purge('pay.md')).stores[0].failure.code).toBe(
    'INDEX_MOVED',
  )
  expect((await site.jeongbon.documents.purge('pay.md')).isVerified).toBe(true)
  expect(await problemsOf(site)).toEqual({})
})

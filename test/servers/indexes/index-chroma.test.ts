import { expect, test } from 'vitest'
import { open } from '../../../src/indexes/chroma/index.js'
import { openIndex } from '../../../src/indexes/open.js'
import { keywordAddressOf } from '../../../src/indexes/paired.js'
import { indexSchema } from '../../../src/indexes/settings.js'
import { entriesOf, problemsOf } from '../../admin/fixtures.js'
import { testOutage } from '../outage-suite.js'
import { urls } from '../urls.js'
import { useServer } from '../use-server.js'
import { faultFrom, serverIndex } from './index-fixtures.js'
import { describeHttpIndex } from './index-http-suite.js'
import { describeServerIndex } from './index-suite.js'
import { siteOn, testAsOf, testMove } from './site-on-index.js'

const server = serverIndex('chroma')
useServer('chroma')
describeHttpIndex(server)
describeServerIndex(server)
testAsOf('chroma')
testMove('chroma')
testOutage('chroma', 'outbox:indexed', async () => ({
  index: { type: 'chroma', url: urls.chroma },
}))

test('the probe names a database that does not exist', async () => {
  expect(await server.probe()).toMatch(/^Chroma, API \d/)
  expect((await faultFrom(server.probe({ database: 'absent' }))).message).toContain('absent')
})

test('a sync refills a vector store that was emptied, although the keywords are whole', async () => {
  const site = await siteOn('chroma')
  const before = await site.index.count()
  const vectors = await open(
    indexSchema.parse({ type: 'chroma', url: urls.chroma }),
    site.address,
    {
      env: process.env,
    },
  )
  await vectors.drop().finally(vectors.close)
  expect(await site.index.count()).toBe(0)
  expect(await site.sync()).toMatchObject({ failures: [], embedded: 0 })
  expect(await site.index.count()).toBe(before)
  expect(await problemsOf(site)).toEqual({})
})

test('check finds an entry that only one leg has, and repairs it', async () => {
  const site = await siteOn('chroma')
  const keywords = await openIndex(
    indexSchema.parse({}),
    keywordAddressOf(site.address),
    { folder: site.data },
    { env: {} },
  )
  await keywords.remove([(await entriesOf(keywords))[0].id])
  await keywords.close()
  expect(await problemsOf(site)).toEqual({ INDEX_LEGS_DIFFER: 1 })
  expect(await site.jeongbon.maintenance.check({ repair: true })).toMatchObject({
    problems: [],
    embedded: 0,
  })
})

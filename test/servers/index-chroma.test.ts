import { expect, test } from 'vitest'
import { openIndex } from '../../src/indexes/open.js'
import { indexSchema } from '../../src/indexes/settings.js'
import { entriesOf, problemsOf } from '../lifecycle/fixtures.js'
import { faultFrom, serverIndex } from './index-fixtures.js'
import { describeHttpIndex } from './index-http-suite.js'
import { describeServerIndex } from './index-suite.js'
import { testOutage } from './outage-suite.js'
import { siteOn, testAsOf } from './site-on-index.js'
import { urls } from './urls.js'
import { useServer } from './use-server.js'

const server = serverIndex('chroma')
useServer('chroma')
describeHttpIndex(server)
describeServerIndex(server)
testAsOf('chroma')
testOutage('chroma', 'outbox:indexed', async () => ({
  index: { type: 'chroma', url: urls.chroma },
}))

test('the probe names a database that does not exist', async () => {
  expect(await server.probe()).toMatch(/^Chroma, API \d/)
  expect((await faultFrom(server.probe({ database: 'absent' }))).message).toContain('absent')
})

test('check finds an entry that only one leg has, and repairs it', async () => {
  const site = await siteOn('chroma')
  const keywords = await openIndex(
    indexSchema.parse({}),
    { ...site.address, dimensions: 0 },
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

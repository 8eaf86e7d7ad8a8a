import { expect, test } from 'vitest'
import { faultFrom, serverIndex } from './index-fixtures.js'
import { describeHttpIndex } from './index-http-suite.js'
import { describeServerIndex } from './index-suite.js'
import { testOutage } from './outage-suite.js'
import { urls } from './urls.js'
import { useServer } from './use-server.js'

const server = serverIndex('chroma')
useServer('chroma')
describeHttpIndex(server)
describeServerIndex(server)
testOutage('chroma', 'outbox:indexed', async () => ({
  index: { type: 'chroma', url: urls.chroma },
}))

test('the probe names a database that does not exist', async () => {
  expect(await server.probe()).toMatch(/^Chroma, API \d/)
  expect((await faultFrom(server.probe({ database: 'absent' }))).message).toContain('absent')
})

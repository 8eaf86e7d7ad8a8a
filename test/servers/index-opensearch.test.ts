import { serverIndex } from './index-fixtures.js'
import { describeHttpIndex } from './index-http-suite.js'
import { describeLuceneIndex } from './index-lucene-suite.js'
import { describeServerIndex } from './index-suite.js'
import { testOutage } from './outage-suite.js'
import { urls } from './urls.js'
import { useServer } from './use-server.js'

const server = serverIndex('opensearch')
useServer('opensearch')
describeHttpIndex(server)
describeLuceneIndex(server)
describeServerIndex(server)
testOutage('opensearch', 'outbox:indexed', async () => ({
  index: { type: 'opensearch', url: urls.opensearch },
}))

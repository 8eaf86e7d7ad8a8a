import { useServer } from '../use-server.js'
import { serverIndex } from './index-fixtures.js'
import { describeHttpIndex } from './index-http-suite.js'
import { describeLuceneIndex } from './index-lucene-suite.js'
import { describeServerIndex } from './index-suite.js'
import { testAsOf } from './site-on-index.js'

const server = serverIndex('elasticsearch')
useServer('elasticsearch')
describeHttpIndex(server)
describeLuceneIndex(server)
describeServerIndex(server)
testAsOf('elasticsearch')

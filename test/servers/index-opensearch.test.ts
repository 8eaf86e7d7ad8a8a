import { describeIndex } from '../indexes/suite.js'
import { serverIndex } from './index-fixtures.js'
import { useServer } from './use-server.js'

const server = serverIndex('opensearch')
useServer('opensearch')
describeIndex('opensearch', server.open, { heavy: true })

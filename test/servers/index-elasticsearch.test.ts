import { describeIndex } from '../indexes/suite.js'
import { serverIndex } from './index-fixtures.js'
import { useServer } from './use-server.js'

const server = serverIndex('elasticsearch')
useServer('elasticsearch')
describeIndex('elasticsearch', server.open, { heavy: true })

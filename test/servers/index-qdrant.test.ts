import { describeIndex } from '../indexes/suite.js'
import { serverIndex } from './index-fixtures.js'
import { useServer } from './use-server.js'

const server = serverIndex('qdrant')
useServer('qdrant')
describeIndex('qdrant', server.open, { heavy: true })

import { describeIndex } from '../indexes/suite.js'
import { serverIndex } from './index-fixtures.js'
import { useServer } from './use-server.js'

const server = serverIndex('postgres')
useServer('postgres')
describeIndex('postgres', server.open, { heavy: true })

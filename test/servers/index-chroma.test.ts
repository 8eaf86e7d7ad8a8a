import { describeIndex } from '../indexes/suite.js'
import { serverIndex } from './index-fixtures.js'
import { useServer } from './use-server.js'

const server = serverIndex('chroma')
useServer('chroma')
describeIndex('chroma', server.open, { heavy: true })

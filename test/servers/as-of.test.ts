import { describe, test } from 'vitest'
import { indexesOf } from '../../src/generations/indexes.js'
import { readServingGeneration } from '../../src/workspace/generations.js'
import { amendedSite, readsEachDay } from '../time/as-of-suite.js'
import { urls } from './urls.js'
import { useServer } from './use-server.js'

describe.each(['opensearch', 'elasticsearch', 'qdrant', 'chroma'] as const)('%s', (type) => {
  useServer(type)

  test('searches as of a date', async () => {
    const site = await amendedSite({ index: { type, url: urls[type] } })
    await readsEachDay(site)
    const { workspace } = site
    const generation = await workspace.catalog.read((db) => readServingGeneration(db, 'default'))
    for (const index of await indexesOf(workspace.engine(generation))) await index.drop()
  })
})

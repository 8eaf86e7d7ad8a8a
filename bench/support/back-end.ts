import { readGenerations } from '../../src/catalog/generations.js'
import { loadConfig } from '../../src/config/load.js'
import type { Settings } from '../../src/config/schema.js'
import { indexesOf } from '../../src/generations/indexes.js'
import { Jeongbon } from '../../src/library/jeongbon.js'
import { type Dependencies, Workspace } from '../../src/workspace/workspace.js'
import { borrowServer } from '../../test/servers/borrow-server.js'
import { createSchema } from '../../test/servers/postgres-schema.js'
import { urls } from '../../test/servers/urls.js'

/** Runs `work` with the settings of an index type, while its server runs. PostgreSQL is the catalog too. */
export async function onBackEnd<T>(type: string, work: (settings: Settings) => Promise<T>) {
  if (type === 'embedded') return work({})
  const server = type as keyof typeof urls
  const giveBack = await borrowServer(server)
  try {
    if (type !== 'postgres') return await work({ index: { type, url: urls[server] } } as Settings)
    const schema = await createSchema()
    return await work({ catalog: schema.url, index: { type } }).finally(schema.drop)
  } finally {
    await giveBack?.()
  }
}

/** Opens a data folder for `work`, and then drops what it left in an index server. */
export async function withJeongbon<T>(
  place: { folder: string; settings: Settings; dependencies?: Partial<Dependencies> },
  work: (jeongbon: Jeongbon, workspace: Workspace) => Promise<T>,
): Promise<T> {
  const { folder, settings, dependencies } = place
  const { env } = process
  const config = loadConfig({ reranker: 'none', search: { queryModel: false }, ...settings }, env)
  const workspace = await Workspace.open({ folder, config, context: { env }, dependencies })
  const jeongbon = new Jeongbon(workspace)
  try {
    const result = await work(jeongbon, workspace)
    if (settings.index) await dropIndexes(workspace)
    return result
  } finally {
    await jeongbon.close()
  }
}

async function dropIndexes(workspace: Workspace): Promise<void> {
  for (const generation of await workspace.catalog.read((db) => readGenerations(db, 'default'))) {
    for (const index of await indexesOf(workspace.openGeneration(generation))) await index.drop()
  }
}

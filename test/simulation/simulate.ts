import { openCatalog } from '../../src/catalog/open.js'
import { loadConfig } from '../../src/config/load.js'
import type { Settings } from '../../src/config/schema.js'
import { openIndex } from '../../src/indexes/open.js'
import { batches } from '../../src/support/collections.js'
import { memoryIndex } from './memory-index.js'
import { Schedule } from './schedule.js'

/** Each is a tenant of its own, which spares creating the tables. */
const SCHEDULES_PER_CATALOG = 50

export const seedsFrom = (first: number, count: number) =>
  Array.from({ length: count }, (_, n) => first + n)

/** Runs these schedules, in memory unless the settings name a catalog, and counts what happened. */
export async function simulate(seeds: readonly number[], settings: Settings = {}) {
  const embedding = { model: 'bigrams', batchSize: 2, concurrency: 2 }
  // The models that only order hits would take a quarter of the time.
  const ranking = { reranker: 'none', search: { queryModel: false } }
  const config = loadConfig({ embedding, ...ranking, timeZone: 'UTC', ...settings }, {})
  const counts: Record<string, number> = {}
  for (const some of batches(seeds, SCHEDULES_PER_CATALOG)) {
    const place = { folder: import.meta.dirname, url: config.catalog, create: false }
    const catalog = await openCatalog(place, { env: {} })
    const backEnd = {
      catalog,
      config,
      openIndex: config.catalog ? openIndex : async () => memoryIndex(),
    }
    try {
      for (const seed of some) {
        const schedule = new Schedule(backEnd, seed, counts)
        await schedule.run().catch((cause) => {
          const error = new Error(`Seed ${seed}: ${cause.message}`, { cause })
          throw Object.assign(error, { trace: schedule.world.trace.join('\n') })
        })
      }
    } finally {
      await catalog.close()
    }
  }
  return counts
}

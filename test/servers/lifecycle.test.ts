import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { openIndex } from '../../src/indexes/open.js'
import { indexSchema } from '../../src/indexes/settings.js'
import {
  dump,
  entriesOf,
  FILES,
  leave,
  problemsOf,
  servingEngine,
  syncedSite,
} from '../lifecycle/fixtures.js'
import { as, createSite } from '../support/site.js'
import { freshSchemaUrl } from './postgres-schema.js'
import { urls } from './urls.js'
import { useServer } from './use-server.js'

describe('with PostgreSQL', () => {
  useServer('postgres')

  test('one call copies an embedded catalog to it with no embedding, and a backup brings it back', async () => {
    const site = await syncedSite()
    await site.edit({ '휴가.md': leave(20) })
    await site.jeongbon.keys.create()
    site.embedder.texts.length = 0
    const moved = await site.open({ catalog: await freshSchemaUrl(), index: { type: 'postgres' } })

    expect(await moved.jeongbon.maintenance.copyCatalog()).toMatchObject({
      documents: 3,
      embedded: 0,
      failures: [],
    })
    expect(site.embedder.texts).toEqual([])
    const { tenants, generations, ...copied } = await dump(site)
    expect(await dump(moved)).toMatchObject(copied)
    expect((await moved.texts('연차휴가')).join()).toContain('20일')
    expect(await moved.documents('salaries', { reader: as('kim') })).not.toContain('pay.md')
    expect(await problemsOf(moved)).toEqual({})
    await expect(moved.jeongbon.maintenance.copyCatalog()).rejects.toMatchObject({
      code: 'CATALOG_NOT_EMPTY',
    })

    const { file } = await moved.jeongbon.maintenance.backup(join(site.folder, 'backup'))
    const back = await createSite({}, site.settings)
    await back.jeongbon.maintenance.restore(file)
    expect(await dump(back)).toMatchObject(copied)
    expect(await moved.sync()).toMatchObject({ embedded: 0, documents: { unchanged: 3 } })
  })
})

/** A site on a server's index, which is dropped when the test ends. */
async function siteOn(type) {
  const site = await syncedSite(FILES, { index: { type, url: urls[type] } })
  const addresses = []
  const view = await site.open(
    {},
    {
      openIndex(settings, address, ...rest) {
        addresses.push(address)
        return openIndex(settings, address, ...rest)
      },
    },
  )
  const index = await (await servingEngine(view)).index()
  onTestFinished(() => index.drop())
  return { ...site, index, address: addresses[0] }
}

describe('with Chroma, whose keyword leg is elsewhere', () => {
  useServer('chroma')

  test('check finds an entry that only one leg has, and repairs it', async () => {
    const site = await siteOn('chroma')
    const keywords = await openIndex(
      indexSchema.parse({}),
      { ...site.address, dimensions: 0 },
      { folder: site.data },
      { env: {} },
    )
    await keywords.remove([(await entriesOf(keywords))[0].id])
    await keywords.close()
    expect(await problemsOf(site)).toEqual({ INDEX_LEGS_DIFFER: 1 })
    expect(await site.jeongbon.maintenance.check({ repair: true })).toMatchObject({
      problems: [],
      embedded: 0,
    })
  })
})

describe('with OpenSearch', () => {
  useServer('opensearch')

  test('the alias follows the serving generation, and a purge needs the same index', async () => {
    const site = await siteOn('opensearch')
    const holders = async () =>
      Object.keys(await (await fetch(`${urls.opensearch}/${site.address.alias}/_alias`)).json())
    expect(await holders()).toEqual([site.address.name])

    const { generations } = (await site.open({ chunking: { size: 300 } })).jeongbon
    const { generation } = await generations.build()
    await generations.switch()
    expect(await holders()).toEqual([expect.not.stringMatching(site.address.name)])
    await generations.rollback()
    await generations.retire(generation.id)
    expect(await holders()).toEqual([site.address.name])

    const unconfigured = await site.open({ index: { type: 'embedded' } })
    expect((await unconfigured.jeongbon.documents.purge('pay.md')).stores[0].failure.code).toBe(
      'INDEX_MOVED',
    )
    expect((await site.jeongbon.documents.purge('pay.md')).isVerified).toBe(true)
    expect(await problemsOf(site)).toEqual({})
  })
})

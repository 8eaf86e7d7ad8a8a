import { expect, onTestFinished, test } from 'vitest'
import { indexesOf } from '../../../src/generations/indexes.js'
import { openIndex } from '../../../src/indexes/open.js'
import { FILES, problemsOf, servingGeneration, syncedSite } from '../../admin/fixtures.js'
import { amendedSite, readsEachDay } from '../../documents/as-of-suite.js'
import { urls } from '../urls.js'

/** A site on a server's index, which is dropped when the test ends. */
export async function siteOn(type) {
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
  const index = await (await servingGeneration(view)).index()
  onTestFinished(() => index.drop())
  return { ...site, index, address: addresses[0] }
}

export function testAsOf(type) {
  test('searches as of a date', async () => {
    const site = await amendedSite({ index: { type, url: urls[type] } })
    await readsEachDay(site)
    for (const index of await indexesOf(await servingGeneration(site))) await index.drop()
  })
}

export function testMove(type) {
  test('a sync moves the embedded index here, and embeds nothing', async () => {
    const before = await syncedSite(FILES)
    const site = await before.open({ index: { type, url: urls[type] } })
    expect(await site.sync()).toMatchObject({ failures: [], embedded: 0 })
    expect(await problemsOf(site)).toEqual({})
    await (await (await servingGeneration(site)).index()).drop()
  })
}

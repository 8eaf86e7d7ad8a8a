import { onTestFinished, test } from 'vitest'
import { indexesOf } from '../../src/generations/indexes.js'
import { openIndex } from '../../src/indexes/open.js'
import { FILES, servingEngine, syncedSite } from '../lifecycle/fixtures.js'
import { amendedSite, readsEachDay } from '../time/as-of-suite.js'
import { urls } from './urls.js'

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
  const index = await (await servingEngine(view)).index()
  onTestFinished(() => index.drop())
  return { ...site, index, address: addresses[0] }
}

export function testAsOf(type) {
  test('searches as of a date', async () => {
    const site = await amendedSite({ index: { type, url: urls[type] } })
    await readsEachDay(site)
    for (const index of await indexesOf(await servingEngine(site))) await index.drop()
  })
}

import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { LEASE_MS } from '../../src/sync/queue/leases.js'
import { type Lister, listerOf } from '../../src/sync/scan/lister.js'
import { resolveConnectors } from '../../src/sync/scan/resolve-connectors.js'
import { syncConnector } from '../../src/sync/sync.js'
import { as, createSite, type Site } from '../support/site.js'
import { barrier, expectSound, servedTexts } from './harness.js'

const forHr = (text) => `---\nreaders: [hr]\n---\n${text}`

/** A sync that has read the whole source, and stalls before it commits any of it. */
async function stallAfterReading(site: Site) {
  const { workspace } = await site.open()
  const [connector] = await resolveConnectors(workspace, 'default', { path: site.root })
  const stall = barrier()
  const list: Lister = (use) =>
    listerOf(workspace, 'default', connector, { signal: undefined })(async (listing) => {
      const contents = await Promise.all(listing.entries.map((entry) => entry.read()))
      await stall.wait()
      const entries = listing.entries.map((entry, at) => ({
        ...entry,
        read: async () => contents[at],
      }))
      return use({ ...listing, entries })
    })
  const report = syncConnector(workspace, 'default', connector, {}, list)
  await stall.arrived
  return () => {
    stall.resume()
    return report
  }
}

describe.each([
  ['an edit', (site) => site.write({ 'a.md': '연차는 20일' }), ['연차는 20일']],
  ['a revocation', (site) => site.write({ 'a.md': forHr('연차는 15일') }), []],
  ['a deletion', (site) => site.remove('a.md'), []],
  ['an addition', (site) => site.write({ 'c.md': '연차는 유급' }), ['연차는 15일', '연차는 유급']],
])('%s is not undone', (_, change, expected) => {
  const syncedSite = async () => {
    const site = await createSite({ 'a.md': '연차는 15일', 'b.md': '병가' })
    await site.sync()
    return site
  }
  const visible = async (site) =>
    (await site.texts('연차', { reader: as('dev'), mode: 'keyword' })).sort()

  test('by an earlier sync that read before it', async () => {
    const site = await syncedSite()
    const finishStale = await stallAfterReading(site)
    change(site)
    await site.sync()
    await finishStale()
    expect(await visible(site)).toEqual(expected)
  })

  test('by a later sync that read before it', async () => {
    const site = await syncedSite()
    const begun = barrier()
    const earlier = (await site.open({}, begun.at('sync:begun'))).sync()
    await begun.arrived
    const finishStale = await stallAfterReading(site)
    change(site)
    begun.resume()
    await earlier
    expect(await visible(site)).toEqual(expected)
    await finishStale()
    expect(await visible(site)).toEqual(expected)
  })
})

test('a later sync looks again when an earlier one commits old text under it', async () => {
  const site = await createSite({ 'a.md': '연차는 15일' })
  const finishStale = await stallAfterReading(site)
  site.write({ 'a.md': '연차는 20일' })
  const begun = barrier()
  const later = (await site.open({}, begun.at('sync:begun'))).sync()
  await begun.arrived
  await finishStale()
  begun.resume()
  await later
  expect(await servedTexts(site)).toEqual(['연차는 20일'])
})

test.each([
  ['changed', (site) => site.write({ 'a.md': '연차는 20일' })],
  ['deleted', (site) => site.remove('a.md')],
  ['added', (site) => site.write({ 'c.md': '연차는 유급' })],
])('a file that was briefly %s stays as the sync that returned found it', async (_, change) => {
  const files = { 'a.md': '연차는 15일', 'b.md': '병가' }
  const site = await createSite(files)
  await site.sync()
  const begun = barrier()
  const earlier = (await site.open({}, begun.at('sync:begun'))).sync()
  await begun.arrived
  change(site)
  const finishStale = await stallAfterReading(site)
  rmSync(join(site.root, 'c.md'), { force: true })
  site.write(files)
  begun.resume()
  await earlier
  await finishStale()
  expect(await site.texts('연차', { mode: 'keyword' })).toEqual(['연차는 15일'])
})

test('a revision that was withdrawn while it was embedded is never activated', async () => {
  const site = await createSite({ 'a.md': '연차는 15일' })
  await site.sync()
  site.write({ 'a.md': '연차는 20일' })
  const [embedding, observed] = [barrier(), barrier()]
  const slow = (await site.open({}, embedding.at('outbox:vectors-claimed'))).sync()
  await embedding.arrived
  site.write({ 'a.md': '연차는 15일' })
  const reverting = (await site.open({}, observed.at('sync:observed'))).sync()
  await observed.arrived
  embedding.resume()
  await slow
  observed.resume()
  await reverting

  const activations = await site.workspace.catalog.read((db) =>
    db.selectFrom('activations').select('ordinal').execute(),
  )
  expect(activations).toHaveLength(1)
  expect(await site.texts('연차')).toEqual(['연차는 15일'])
})

test('a holder that outlives its lease activates nothing', async () => {
  const site = await createSite({ 'a.md': '연차는 15일' })
  const verified = barrier()
  const frozen = (await site.open({}, verified.at('outbox:verified'))).sync()
  await verified.arrived
  site.write({ 'a.md': '연차는 20일' })
  await (await site.open({}, { now: () => Date.now() + LEASE_MS })).sync()
  verified.resume()
  await frozen
  expect(await site.texts('연차')).toEqual(['연차는 20일'])
  await expectSound(site)
})

test('a watcher without the configuration does not bring old path rules back', async () => {
  const site = await createSite({ 'a.md': '연차는 15일' })
  await site.sync()
  const [connector] = await resolveConnectors(site.workspace, 'default', { path: site.root })
  const connectors = { rules: { path: site.root, readers: { '**': ['hr'] } } }
  await (await site.open({ connectors })).sync()
  await syncConnector(site.workspace, 'default', connector)
  expect(await site.texts('연차', { reader: as('dev') })).toEqual([])
})

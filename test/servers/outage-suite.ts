import { expect, onTestFinished, test } from 'vitest'
import { readServingGeneration } from '../../src/catalog/generations.js'
import type { Settings } from '../../src/config/schema.js'
import { corpus, expectSound } from '../guarantees/harness.js'
import { as, createSite } from '../support/site.js'
import { controlServer, isControlled } from './urls.js'

/** A whole sync on real servers, one of which dies by SIGKILL between two of its commits. */
export function testOutage(server: string, point: string, settings: () => Promise<Settings>) {
  test.runIf(isControlled(server))(
    `killing ${server} at ${point} loses nothing, serves nothing old, and converges`,
    async () => {
      const files = { ...corpus(20, 2), 'gone.md': '폐지된 규정', 'pay.md': '연봉 규정' }
      const site = await createSite(files, await settings())
      const { workspace } = site
      await site.sync()
      onTestFinished(async () => {
        await controlServer('start', server)
        const generation = await workspace.catalog.read((db) =>
          readServingGeneration(db, 'default'),
        )
        await (await workspace.openGeneration(generation).index()).drop()
      })
      site.write({ ...corpus(20, 2, 2), 'pay.md': '---\nreaders: [hr]\n---\n연봉 규정' })
      site.remove('gone.md')
      site.embedder.texts = []

      // The second batch, so that the first is active and not yet retired.
      let passes = 0
      const crashPoint = async (name) => {
        if (name === point && ++passes === 2) await controlServer('kill', server)
      }
      const faults = await (await site.open({}, { crashPoint })).sync().then(
        ({ failures }) => failures,
        (error) => [error],
      )
      expect([...new Set(faults.map(({ code }) => code))]).toEqual([
        expect.stringMatching(/^(INDEX|CATALOG)_UNREACHABLE$/),
      ])
      await controlServer('start', server)

      const editions = async () => {
        const pages = {}
        for (const hit of await site.search('규정', { reader: as('dev'), limit: 100 })) {
          pages[hit.document] = (pages[hit.document] ?? '') + hit.text.match(/(\d)판/)?.[1]
        }
        return Object.values(pages).sort()
      }
      const between = await editions()
      expect(between).toHaveLength(20)
      expect([...new Set(between)]).toEqual(['11', '22'])

      expect((await site.sync()).failures).toEqual([])
      expect(await editions()).toEqual(Array(20).fill('22'))
      expect(site.embedder.texts.filter((text) => text.includes('2판'))).toHaveLength(40)
      await expectSound(site)
    },
    600_000,
  )
}

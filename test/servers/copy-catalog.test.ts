import { join } from 'node:path'
import { expect, test } from 'vitest'
import { dump, leave, problemsOf, syncedSite } from '../admin/fixtures.js'
import { as, createSite } from '../support/site.js'
import { freshSchemaUrl } from './postgres-schema.js'
import { useServer } from './use-server.js'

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

import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { createSite } from '../support/site.js'
import { dump, FILES, problemsOf } from './fixtures.js'

async function killAt(point, { data, settings }, changes, ...call) {
  const job = JSON.stringify({ data, settings: { ...settings, ...changes }, point, call })
  const script = join(import.meta.dirname, 'doomed-call.mjs')
  const child = spawn(process.execPath, [script, job], { stdio: 'inherit' })
  expect(await once(child, 'close')).toEqual([null, 'SIGKILL'])
}

describe('a SIGKILL', () => {
  test('at each step of a change of generation stops no search, and the command goes on', async () => {
    const site = await createSite(FILES)
    await site.sync()
    const changes = { embedding: { model: 'newer', url: site.embedder.url } }
    const { generations } = (await site.open(changes)).jeongbon
    const [old] = await generations.list()
    const embedded = site.embedder.texts.splice(0)
    const survives = async (point, ...call) => {
      await killAt(point, site, changes, 'generations', ...call)
      expect(await site.documents('hotels', { mode: 'keyword' })).toEqual(['travel.md'])
    }

    await survives('generation:installed', 'build')
    await survives('outbox:vectors-stored', 'build')
    await generations.build()
    expect(site.embedder.texts.toSorted()).toEqual(embedded.toSorted())
    await survives('generation:switched', 'switch')
    expect(await generations.switch()).toMatchObject({
      serving: { model: 'newer' },
      replaced: null,
    })
    await survives('generation:retired', 'retire', old.id)
    await site.jeongbon.maintenance.gc()
    expect(await problemsOf(site)).toEqual({})
  })

  test('during a purge or a restore is mended by a repair', async () => {
    const site = await createSite(FILES)
    await site.sync()
    const { file } = await site.jeongbon.maintenance.backup(join(site.folder, 'backup'))

    await killAt('purge:recorded', site, {}, 'documents', 'purge', 'pay.md')
    expect(await site.documents('salaries')).not.toContain('pay.md')
    expect(await problemsOf(site, { repair: true })).toEqual({})
    expect(JSON.stringify(await dump(site))).not.toContain('Salaries')

    const other = await createSite({}, { embedding: site.settings.embedding })
    await killAt('restore:copied', other, {}, 'maintenance', 'restore', file)
    expect(await other.jeongbon.maintenance.check({ repair: true })).toMatchObject({
      problems: [],
      embedded: 0,
    })
    expect(await other.documents('salaries')).toContain('pay.md')
  })
})

import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from '@photostructure/sqlite'
import { sql } from 'kysely'
import { describe, expect, test } from 'vitest'
import { openJeongbon } from '../../src/index.js'
import { OPERATOR, scratchFolder } from '../support/site.js'
import { execute, FILES, filesWith, problemsOf, syncedSite } from './fixtures.js'

const indexFile = ({ data }) =>
  join(
    data,
    readdirSync(data).find((name) => /^jeongbon_.*\.sqlite$/.test(name)),
  )

function inIndexFile(site, statement) {
  const database = new DatabaseSync(indexFile(site))
  database.exec(statement)
  database.close()
}

describe('a damaged index file', () => {
  test.each([
    [
      'INDEX_DAMAGED',
      (site) => inIndexFile(site, 'update parts set bytes = zeroblob(length(bytes))'),
    ],
    ['INDEX_DAMAGED', (site) => inIndexFile(site, 'update settings set dimensions = 3')],
    ['INDEX_LOST', (site) => rmSync(indexFile(site))],
    [
      'INDEX_DAMAGED',
      (site) => {
        const file = indexFile(site)
        for (const ending of ['', '-wal', '-shm']) rmSync(file + ending, { force: true })
        writeFileSync(file, 'not a database'.repeat(1000))
      },
    ],
  ])('is found as %s, and rebuilt with no embedding', async (code, damage) => {
    const site = await syncedSite()
    damage(site)
    const fresh = await site.open()
    expect(await problemsOf(fresh)).toEqual({ [code]: 1 })
    expect(await problemsOf(fresh, { repair: true })).toEqual({})
    expect(site.embedder.texts).toEqual([])
    expect((await site.documents('hotels'))[0]).toBe('travel.md')
  })
})

describe('a purge', () => {
  const secret = (word) =>
    `# Zyxtitle\n\nThe passphrase of the vault is ${word}.\n\n${`Long ${word} filler. `.repeat(900)}`

  test('leaves no byte of any revision in the catalog, its log, the indexes or the cache', async () => {
    const site = await syncedSite({ ...FILES, 'zyxname.md': secret('qqfirst') })
    site.world.now += 86_400_000
    await site.edit({ 'zyxname.md': secret('qqsecond') })
    await site.search('vault', { asOf: '2026-03-02' })
    const { answer } = await site.jeongbon.ask('What is the passphrase of the vault?', {
      reader: OPERATOR,
    })
    expect(answer).toContain('qqsecond')
    const [{ vector }] = await execute(
      site,
      sql`select vector from vectors join passages using (input_hash) where text like '%is qqfirst%'`,
    )
    const { sourceKey } = await site.jeongbon.documents.history('zyxname.md')
    const traces = ['qqfirst', 'qqsecond', 'Zyxtitle', 'zyxname', vector]
    for (const trace of traces) expect(filesWith(site.data, trace)).not.toEqual([])
    expect(filesWith(site.data, 'qqsecond').join()).toMatch(/cache.*catalog/)
    const indexesHolding = () =>
      filesWith(site.data, sourceKey).filter((name) => name.startsWith('jeongbon_'))
    expect(indexesHolding().length).toBeGreaterThan(1)

    expect(await site.jeongbon.documents.purge('zyxname.md')).toMatchObject({ isVerified: true })
    expect(traces.flatMap((trace) => filesWith(site.data, trace))).toEqual([])
    expect(indexesHolding()).toEqual([])
    expect(await problemsOf(site)).toEqual({})
  })

  test('names a file that still holds the document, and is verified once that is gone', async () => {
    const site = await syncedSite()
    const stray = join(site.data, 'old.sqlite')
    await site.jeongbon.maintenance.backup(stray)

    const { isVerified, stores } = await site.jeongbon.documents.purge('pay.md')
    expect(isVerified).toBe(false)
    expect(stores.flatMap(({ failure }) => failure?.message ?? [])).toEqual([
      expect.stringContaining(stray),
    ])
    expect((await site.jeongbon.documents.purge('pay.md')).isVerified).toBe(false)
    rmSync(stray)
    expect((await site.jeongbon.documents.purge('pay.md')).isVerified).toBe(true)
  })
})

test('a catalog or a backup from a newer release is refused untouched', async () => {
  const site = await syncedSite()
  const data = scratchFolder()
  const [newer, catalog] = [join(site.folder, 'newer'), join(data, 'catalog.sqlite')]
  await site.jeongbon.maintenance.backup(join(site.folder, 'backup'))
  const database = new DatabaseSync(join(site.folder, 'backup'))
  database.exec('update catalog_info set format = format + 1; pragma wal_checkpoint(truncate)')
  database.close()
  for (const copy of [newer, catalog]) copyFileSync(join(site.folder, 'backup'), copy)

  const refusal = { code: 'CATALOG_TOO_NEW' }
  await expect(openJeongbon({ data, config: {} })).rejects.toMatchObject(refusal)
  expect(readFileSync(catalog).equals(readFileSync(newer))).toBe(true)
  await expect(site.jeongbon.maintenance.restore(newer, { replace: true })).rejects.toMatchObject(
    refusal,
  )
  expect(await site.documents('hotels')).toContain('travel.md')
})

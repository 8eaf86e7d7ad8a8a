import { setTimeout as sleep } from 'node:timers/promises'
import { sql } from 'kysely'
import { expect, onTestFinished, test } from 'vitest'
import { CATALOG_FORMAT } from '../../src/catalog/migrations.js'
import { openCatalog } from '../../src/catalog/open.js'
import { insertMissing, upsert } from '../../src/catalog/rows.js'
import { ensureTenant, readTenant, takeSequence } from '../../src/catalog/tenants.js'
import { backEndSettings } from '../support/back-ends.js'
import { createSite, scratchFolder } from '../support/site.js'

/** Opens one empty catalog any number of times, as separate processes would. */
async function opener() {
  const place = { folder: scratchFolder(), url: (await backEndSettings()).catalog }
  return async () => {
    const catalog = await openCatalog(place, { env: process.env })
    onTestFinished(() => catalog.close())
    return catalog
  }
}

const sequenceOf = async (db) => (await readTenant(db, 'a'))?.sequence
const setSequence = (db, sequence) => db.updateTable('tenants').set({ sequence }).execute()

test('processes that create it at once agree on one catalog', async () => {
  const open = await opener()
  const catalogs = await Promise.all([open(), open(), open(), open()])
  const rows = await catalogs[0].read((db) => db.selectFrom('catalog_info').selectAll().execute())
  expect(rows).toHaveLength(1)
  for (const { id } of catalogs) expect(rows[0]).toEqual({ id, format: CATALOG_FORMAT })
})

test('a newer format is refused and left as it was', async () => {
  const open = await opener()
  const catalog = await open()
  const format = CATALOG_FORMAT + 1
  await catalog.write(null, (db) => db.updateTable('catalog_info').set({ format }).execute())
  await expect(open()).rejects.toMatchObject({ code: 'CATALOG_TOO_NEW' })
  const rows = await catalog.read((db) => db.selectFrom('catalog_info').selectAll().execute())
  expect(rows).toEqual([{ id: catalog.id, format }])
})

test("a tenant's writers take turns, so each may read, decide and write", async () => {
  const open = await opener()
  const catalogs = [await open(), await open(), await open()]
  await catalogs[0].write('a', (db) => ensureTenant(db, 'a'))
  const increments = [...catalogs, ...catalogs, ...catalogs].map((catalog) =>
    catalog.write('a', async (db) => {
      const before = await sequenceOf(db)
      await sleep(5)
      await setSequence(db, before + 1)
    }),
  )
  await Promise.all(increments)
  expect(await catalogs[0].read(sequenceOf)).toBe(9)
})

test('a read sees one snapshot, and neither waits for a writer nor sees its unfinished work', async () => {
  const open = await opener()
  const [one, other] = [await open(), await open()]
  await one.write('a', (db) => takeSequence(db, 'a'))
  await one.read(async (db) => {
    expect(await sequenceOf(db)).toBe(1)
    await other.write('a', (db) => takeSequence(db, 'a'))
    expect(await sequenceOf(db)).toBe(1)
  })
  await one.write('a', async (db) => {
    await takeSequence(db, 'a')
    expect(await one.read(sequenceOf)).toBe(2)
  })
  expect(await other.read(sequenceOf)).toBe(3)
})

test('a write that fails leaves nothing, and the catalog goes on working', async () => {
  const catalog = await (await opener())()
  const orphan = { tenant: 'absent', embedder: '', input_hash: '', vector: new Uint8Array(4) }
  const failing = catalog.write('a', async (db) => {
    await ensureTenant(db, 'a')
    await insertMissing(db, 'vectors', [orphan])
  })
  await expect(failing).rejects.toThrow(/foreign key/i)
  expect(await catalog.read(sequenceOf)).toBeUndefined()
  expect(await catalog.write('a', (db) => takeSequence(db, 'a'))).toBe(1)
})

test('lists take any number of values, with any characters', async () => {
  const catalog = await (await opener())()
  const names = ['NULL', '{a,b}', '"', '\\', "'; --", '휴가 😀', '007', ' ']
  const matching = (values) =>
    catalog.read(async (db) => {
      const rows = db.selectFrom('tenants').select('tenant').where('tenant', 'in', values)
      return (await rows.execute()).map((row) => row.tenant).sort()
    })
  await catalog.write(null, async (db) => {
    for (const name of [...names, '7']) await ensureTenant(db, name)
  })
  const absent = Array.from({ length: 70_000 }, (_, n) => `absent ${n}`)
  expect(await matching([...names, ...absent, 'a\0b'])).toEqual(names.sort())
  expect(await matching([])).toEqual([])
  expect(await catalog.read((db) => readTenant(db, 'a\0b'))).toBeUndefined()
})

test('bytes, times, counts and sums come back as they went in', async () => {
  const catalog = await (await opener())()
  const bytes = Uint8Array.from({ length: 300 }, (_, n) => n)
  const row = (n, vector) => ({ tenant: 'a', embedder: 'e', input_hash: `${n}`, vector })
  const key = ['tenant', 'embedder', 'input_hash'] as const
  await catalog.write('a', async (db) => {
    await ensureTenant(db, 'a')
    await setSequence(db, Number.MAX_SAFE_INTEGER)
    const rows = Array.from({ length: 600 }, (_, n) => row(n, new Uint8Array(1)))
    await insertMissing(db, 'vectors', rows)
    await upsert(db, 'vectors', key, [row(1, bytes.subarray(7))])
    await insertMissing(db, 'vectors', [row(1, bytes)])
  })
  await catalog.read(async (db) => {
    const stored = db.selectFrom('vectors').select('vector').where('input_hash', '=', '1')
    expect([...(await stored.executeTakeFirstOrThrow()).vector]).toEqual([...bytes.subarray(7)])
    const totals = sql`select sum(sequence) as sum, (select count(*) from vectors) as count from tenants`
    expect((await totals.execute(db)).rows).toEqual([{ sum: Number.MAX_SAFE_INTEGER, count: 600 }])
  })
})

test('takes the longest names, and records with NULs and broken characters', async () => {
  const scattered = (count, first) =>
    String.fromCodePoint(...Array.from({ length: count }, (_, n) => first + ((n * 7919) % 11_000)))
  const [tenant, name, id] = [
    scattered(200, 0xac00),
    scattered(200, 0x4e00),
    scattered(682, 0xac01),
  ]
  const odd = 'a\0b\ud800c'
  const records = (text) =>
    [
      { id, text },
      { id: 'odd', text: `${text} ${odd}`, title: odd, note: odd },
    ]
      .map((record) => JSON.stringify(record))
      .join('\n')
  const site = await createSite()
  // The third round meets the revisions that the first one stored.
  for (const text of ['연차는 15일', '연차는 20일', '연차는 15일']) {
    site.write({ 'all.jsonl': records(text) })
    expect((await site.sync({ tenant, name, path: `${site.root}/all.jsonl` })).failures).toEqual([])
    const chunks = await site.chunks(tenant)
    expect(chunks.filter((chunk) => chunk.text.startsWith(text))).toHaveLength(2)
  }
})

test('a statement that ran before a migration reads the columns that it added', async () => {
  const catalog = await (await opener())()
  const read = () =>
    catalog.read(async (db) => (await sql`select *, 7 as last from catalog_info`.execute(db)).rows)
  const [before] = await read()
  await catalog.write(null, (db) =>
    sql`alter table catalog_info add column added text default 'new'`.execute(db),
  )
  expect(await read()).toEqual([{ ...before, added: 'new', last: 7 }])
})

// Whoever tries to withdraw a text, or once restricted it, must not be left believing that it worked.
import { join } from 'node:path'
import { sql } from 'kysely'
import { expect, onTestFinished, test } from 'vitest'
import { openJeongbon } from '../../src/index.js'
import { serveSite } from '../support/server.js'
import { as, createSite, writeFiles } from '../support/site.js'

const PAY = '임원의 연봉은 2억 원이다.'

test('a delete that names nothing fails, and a repeated one does not', async () => {
  const site = await createSite({ 'synced.md': '식대는 월 10만 원이다.' }, { embedding: 'none' })
  const { documents } = site.jeongbon
  await site.sync()
  await documents.put({ id: 'pay', content: PAY })
  for (const [id, connector] of [['pya'], ['pay', 'aip'], ['synced.md']]) {
    await expect(documents.delete(id, { connector })).rejects.toMatchObject({
      code: 'DOCUMENT_NOT_FOUND',
    })
  }
  const { connectors } = await site.jeongbon.status()
  expect(connectors.map(({ name }) => name).toSorted()).toEqual(['api', 'rules'])

  const admin = await (await serveSite(site)).signIn({ admin: true })
  const statuses = []
  for (const id of ['pya', 'pay', 'pay']) {
    statuses.push((await admin.call('DELETE', `/v1/documents?id=${id}`)).status)
  }
  expect(statuses).toEqual([404, 200, 200])
})

test('a connector that has left the configuration is synced under its rules until it is empty', async () => {
  const site = await createSite({ 'a.md': '식대는 월 10만 원이다.' }, { embedding: 'none' })
  const hr = { path: join(site.folder, 'hr'), readers: { '**': ['staff'] } }
  writeFiles(hr.path, { 'pay.md': PAY })
  const syncWith = async (more: object, options = {}) =>
    (await site.open({ connectors: { rules: { path: site.root }, ...more } })).jeongbon.sync(
      options,
    )
  expect((await syncWith({ hr })).warnings).toEqual([])

  writeFiles(hr.path, { 'pay.md': `---\nreaders: [board]\n---\n${PAY}` })
  expect(await syncWith({})).toMatchObject({
    connectors: ['rules', 'hr'],
    warnings: [{ code: 'CONNECTOR_UNCONFIGURED', connector: 'hr' }],
  })
  const found = (...principals: string[]) => site.documents('연봉', { reader: as(...principals) })
  expect([await found('staff'), await found('board')]).toEqual([[], []])
  expect(await found('staff', 'board')).toEqual(['pay.md'])

  // What the warning says to do.
  await syncWith({ hr: { ...hr, exclude: ['**'] } }, { allowMassDelete: true })
  expect(await syncWith({})).toMatchObject({ connectors: ['rules'], warnings: [], failures: [] })
  expect(await site.documents('연봉')).toEqual([])
})

test('pushes of format 1 with a restriction in other words close when the catalog opens', async () => {
  const site = await createSite({}, { embedding: 'none' })
  const pushed = {
    acl: { metadata: { acl: ['hr'] } },
    scope: { metadata: { 열람범위: '인사팀' } },
    late: { original: '# 제목\n\n---\nreaders: [hr]\n---\n\n본문' },
    open: { metadata: { visibility: 'public' } },
    covered: { metadata: { acl: ['kim'] }, readers: ['kim'] },
  }
  // Today's `put` would refuse them, so they are stored as the first release left them.
  for (const [id, { readers }] of Object.entries(pushed)) {
    await site.jeongbon.documents.put({ id, content: `규정 ${id}`, readers })
  }
  await site.workspace.catalog.write('default', async (db) => {
    for (const [id, { metadata = {}, original }] of Object.entries(pushed)) {
      const own = sql`source_key in (select source_key from documents where document_id = ${id})`
      await sql`update revisions set metadata = ${JSON.stringify(metadata)} where ${own}`.execute(
        db,
      )
      if (original)
        await sql`update originals set bytes = ${Buffer.from(original)} where ${own}`.execute(db)
    }
    await sql`delete from sketches`.execute(db)
    await sql`update document_access set state = 'legacy', details = '{}'`.execute(db)
  })
  const readable = async () => (await site.documents('규정', { reader: as('kim') })).toSorted()
  expect(await readable()).toHaveLength(5)

  const jeongbon = await openJeongbon({ data: site.data, config: site.settings })
  onTestFinished(() => jeongbon.close())
  expect(await readable()).toEqual(['covered', 'open'])
  expect((await jeongbon.documents.history('acl')).failure.message).toContain('"acl" looks like')

  await jeongbon.documents.put({ id: 'acl', content: '새 규정', readers: ['kim'] })
  await jeongbon.documents.put({ id: 'scope', readers: ['kim'] })
  expect(await readable()).toEqual(['acl', 'covered', 'open', 'scope'])
})

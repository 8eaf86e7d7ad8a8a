import { expect, test } from 'vitest'
import { as, createSite } from '../support/site.js'

async function uploaded() {
  const site = await createSite({ 'a.md': '출장비는 십만 원이다.' })
  const { documents } = site.jeongbon
  await documents.put({ id: 'pay', content: '임원 급여는 천만 원이다.', readers: ['hr'] })
  const readers = async () => {
    const found = []
    for (const name of ['hr', 'legal', 'kim']) {
      if ((await site.documents('급여', { reader: as(name) })).includes('pay')) found.push(name)
    }
    return found
  }
  return { ...site, put: documents.put, readers }
}

test('a broken upload with other readers says that it narrowed, and readers alone mend it', async () => {
  const site = await uploaded()
  const broken = { id: 'pay', content: Buffer.alloc(99, 1), fileName: 'pay.md' }
  const [same] = (await site.put({ ...broken, readers: ['hr'] })).failures
  expect(same.message).not.toContain('narrowed')
  const [other] = (await site.put({ ...broken, readers: ['legal'] })).failures
  expect(other.message).toMatch(/narrowed .*: hr; and legal\./)
  expect(await site.readers()).toEqual([])

  expect(await site.put({ id: 'pay', readers: ['legal'] })).toMatchObject({
    documents: { changed: 1 },
    embedded: 0,
    failures: [],
  })
  expect(await site.readers()).toEqual(['legal'])
  await site.put({ id: 'pay', readers: 'everyone' })
  expect(await site.readers()).toEqual(['hr', 'legal', 'kim'])
  await site.put({ id: 'pay', readers: [] })
  expect(await site.readers()).toEqual([])
  expect((await site.jeongbon.maintenance.check()).problems).toEqual([])
})

test('new readers never get an upload that was waiting for others', async () => {
  const site = await uploaded()
  await site.embedder.close()
  const report = await site.put({ id: 'pay', content: '급여 삭감 계획', readers: ['board'] })
  expect(report.failures).toHaveLength(1)
  expect((await site.put({ id: 'pay', readers: ['kim'] })).failures).toEqual([])
  expect((await site.jeongbon.maintenance.runs()).runs).toEqual([])
  expect(await site.texts('급여', { reader: as('kim'), mode: 'keyword' })).toEqual([
    '임원 급여는 천만 원이다.',
  ])
})

test.each([
  [{ id: 'typo', readers: ['hr'] }, {}, 'DOCUMENT_NOT_FOUND'],
  [{ id: 'pay' }, {}, 'DOCUMENT_INVALID'],
  [{ id: 'pay', readers: ['kim'], content: undefined }, {}, 'DOCUMENT_INVALID'],
  [{ id: 'pay', readers: null }, {}, 'READERS_UNREADABLE'],
  [{ id: 'a.md', readers: ['hr'] }, { connector: 'rules' }, 'CONNECTOR_TAKEN'],
])('%j is refused', async (document, options, code) => {
  const site = await uploaded()
  await site.sync()
  await expect(site.put(document, options)).rejects.toMatchObject({ code })
  expect(await site.readers()).toEqual(['hr'])
})

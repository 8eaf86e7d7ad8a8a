import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { openJeongbon } from '../../src/index.js'
import { CALL_FIELDS } from '../../src/library/known-fields.js'
import { clientOf, serveSite } from '../support/server.js'
import { as, createSite, scratchFolder } from '../support/site.js'

const FILES = { 'leave.md': '# 휴가\n\n연차휴가는 15일이다.' }
const reader = as('kim')

test('a misspelt field is refused with the nearest name, and nothing is done', async () => {
  const site = await createSite(FILES, { embedding: 'none' })
  const { jeongbon } = site
  const calls: [() => Promise<unknown>, string][] = [
    [() => jeongbon.documents.put({ id: 'pay', content: '연봉', reader: ['hr'] }), 'readers'],
    [() => jeongbon.sync({ path: site.root, dryrun: true }), 'dryRun'],
    [() => jeongbon.sync({ path: site.root, tenantId: 'acme' }), 'tenant'],
    [() => jeongbon.search('휴가', { reader, filter: { department: '인사' } }), 'filters'],
    [() => jeongbon.ask('휴가', { reader, asof: '2020-01-01' }), 'asOf'],
    [() => jeongbon.keys.create({ expiresIn: 1 }), 'expiresInDays'],
    [() => jeongbon.search('휴가', { reader: { ...reader, principal: 'a' } }), 'reader.principals'],
    [() => jeongbon.ask('휴가', { reader, history: [{ qustion: '병가' }] }), 'history.question'],
    [() => jeongbon.qa.add({ evidence: [{ chunk_id: 'a' }] }), 'evidence.chunkId'],
    [async () => jeongbon.chunks({ reader, documentId: 'a' }), 'document'],
  ]
  for (const [call, meant] of calls) {
    await expect(call()).rejects.toMatchObject({
      code: 'OPTION_INVALID',
      message: expect.stringContaining(`Did you mean "${meant}"?`),
    })
  }
  expect(await site.chunks()).toEqual([])
  expect(await jeongbon.keys.list()).toEqual([])
})

test('every call refuses an unknown field in each object that it takes', async () => {
  const { jeongbon } = await createSite({}, { embedding: 'none' })
  let refusals = 0
  async function tryEach(calls, shapes) {
    for (const [name, shape] of Object.entries(shapes)) {
      if (!Array.isArray(shape)) await tryEach(calls[name], shape)
      else {
        for (const at of shape.keys()) {
          if (shape[at] === true) continue
          const args = shape.map((fields, place) =>
            fields === true ? 'a' : place === at ? { zzz: 1 } : {},
          )
          await expect(calls[name](...args)).rejects.toThrow(/does not know the field "zzz"\.$/)
          refusals++
        }
      }
    }
  }
  await tryEach(jeongbon, CALL_FIELDS)
  expect(refusals).toBeGreaterThan(50)
})

test('readers given among the options of a put do not publish it', async () => {
  const site = await createSite({}, { embedding: 'none' })
  const put = site.jeongbon.documents.put({ id: 'pay', content: '연봉' }, { readers: [] } as never)
  await expect(put).rejects.toThrow('documents.put does not know the field "readers"')
  expect(await site.chunks()).toEqual([])
})

test('openJeongbon makes no data folder when an option is misspelt', async () => {
  const data = join(scratchFolder(), 'data')
  await expect(openJeongbon({ data, confg: 'a.yaml' } as never)).rejects.toThrow('"config"?')
  expect(existsSync(data)).toBe(false)
})

test("chat refuses a scope that it would not apply, and ignores OpenAI's fields", async () => {
  const site = await createSite(FILES, { embedding: 'none' })
  await site.sync()
  const server = await serveSite(site)
  const client = clientOf(server.url, (await server.signIn({})).key)
  const messages = [{ role: 'user', content: '연차휴가는 며칠인가요?' }]
  const chat = (fields: object, query = '') =>
    client.post(`/v1/chat/completions${query}`, { messages, ...fields })

  for (const [name, told] of [
    ['filter', 'filters'],
    ['Filters', 'filters'],
    ['filtres', 'filters'],
    ['as_of', 'asOf'],
    ['principals', 'Jeongbon-Principals'],
  ] as const) {
    const { status, text } = await chat({ [name]: { department: '인사' } })
    expect([status, text]).toEqual([400, expect.stringContaining(told)])
  }
  expect((await chat({}, '?asOf=2020-01-01')).status).toBe(400)
  const usual = { model: 'a', temperature: 0, user: 'kim', files: [], metadata: {}, filters: {} }
  expect((await chat(usual, '?api-version=1')).status).toBe(200)
})

test('an option of another type is refused, and nothing is done', async () => {
  const site = await createSite(FILES, { embedding: 'none' })
  const { jeongbon } = site
  await site.sync()
  site.remove('leave.md')
  const calls: [() => Promise<unknown>, string][] = [
    [
      () => site.sync({ allowMassDelete: 'false' }),
      'true or false as "allowMassDelete", not a string',
    ],
    [() => site.sync({ allowMassDelete: true, dryRun: 0 }), '"dryRun", not a number'],
    [() => site.sync({ allowMassDelete: true, allowWidening: 'false' }), 'allowWidening'],
    [() => jeongbon.keys.create({ admin: 'no' }), '"admin"'],
    [() => jeongbon.keys.create({ expiresInDays: '30' }), 'a number as "expiresInDays"'],
    [() => jeongbon.maintenance.gc({ dryRun: [] }), '"dryRun", not a list'],
    [() => jeongbon.documents.put({ id: 'a', content: '가', title: {} }), 'not an object'],
    [() => jeongbon.ask('휴가', { reader, history: [{ question: 1 }] }), '"history.question"'],
  ]
  for (const [call, told] of calls) {
    await expect(call()).rejects.toMatchObject({
      code: 'OPTION_INVALID',
      message: expect.stringContaining(told),
    })
  }
  expect(await site.chunks()).toHaveLength(1)
  expect(await jeongbon.keys.list()).toEqual([])
})

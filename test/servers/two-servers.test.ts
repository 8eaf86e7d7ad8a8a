import { expect, test } from 'vitest'
import { LEAVE, leave, PAY, pay } from '../server/rules.js'
import { clientOf, serveSite } from '../support/server.js'
import { createSite, scratchFolder } from '../support/site.js'
import { freshSchemaUrl } from './postgres-schema.js'
import { urls } from './urls.js'
import { useServer } from './use-server.js'

useServer('postgres')
useServer('valkey')

test('two servers on one PostgreSQL and Valkey behave as one', async () => {
  const shared = {
    catalog: await freshSchemaUrl(),
    index: { type: 'postgres' },
    cache: urls.valkey,
  }
  const site = await createSite({}, shared)
  // Each has a data folder of its own, as on another machine.
  const first = await serveSite(site, { data: scratchFolder() })
  const second = await serveSite(site, { data: scratchFolder() })
  const admin = await first.signIn({ admin: true })
  const put = (id: string, text: string) => admin.call('PUT', '/v1/documents', { id, text })
  await put('leave', leave(15))
  await put('pay', pay())
  const { id, key } = (await admin.post('/v1/keys', { principals: ['hr'] })).json
  const ask = async ({ url }, question: string) =>
    (await clientOf(url, key).post('/v1/ask', { question })).json

  const answer = await ask(first, LEAVE)
  expect(await ask(second, LEAVE)).toMatchObject({ path: 'cache_exact', answer: answer.answer })
  const rated = await clientOf(second.url, key).post(`/v1/answers/${answer.id}/feedback`, {
    helpful: true,
  })
  expect(rated.status).toBe(200)

  await put('leave', leave(20))
  expect((await ask(second, LEAVE)).answer).toContain('20일')
  expect((await ask(second, PAY)).answer).toContain('73')
  await put('pay', pay('[board]'))
  expect(JSON.stringify(await ask(second, PAY))).not.toContain('73퍼센트')

  const there = clientOf(second.url, admin.key)
  expect((await there.get('/v1/reports/embeddings')).json.hours[0].made).toBeGreaterThan(0)
  expect((await there.get('/v1/keys')).json.keys[0]).toMatchObject({ id, state: 'active' })
  expect(await second.metrics()).toContain('jeongbon_catalog_up 1')
  await there.call('DELETE', `/v1/keys/${id}`)
  expect((await ask(first, LEAVE)).status).toBe(401)
})

import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import { enqueue } from '../../src/catalog/outbox.js'
import { framesOf } from '../../src/server/exchange.js'
import { safePartOf } from '../../src/server/monitoring/log.js'
import { packageFile } from '../../src/support/package-file.js'
import { startChatServer } from '../support/chat-server.js'
import { shared } from '../support/cleanup.js'
import { clientOf, serveSite } from '../support/server.js'
import { createSite } from '../support/site.js'
import { serveRules } from './rules.js'

const rules = shared(() => serveRules())

async function startCollector() {
  const bodies: string[] = []
  const http = createServer(async (request, response) => {
    bodies.push(await text(request))
    response.end('{}')
  })
  await once(http.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => http.close().closeAllConnections())
  return { url: `http://127.0.0.1:${http.address().port}`, bodies }
}

test('logs, metrics and traces link the work by ids, and hold nothing that was planted', async () => {
  const collector = await startCollector()
  const chat = await startChatServer('The plantedtext allowance is 30 days. [1]')
  onTestFinished(() => chat.close())
  const rule =
    '---\nreaders: [plantedgroup]\n---\n# Plantedtitle\n\nThe plantedtext allowance is 30 days.'
  const files = {
    'plantedfolder/plantedfile.md': rule,
    'plantedbad.txt': Buffer.from('planted\0\x01\x02\x03'.repeat(50)),
  }
  const tenant = 'plantedtenant'
  const site = await createSite(files, { llm: { model: 'scripted', url: chat.url } })
  const { url, log, signIn, metrics, close } = await serveSite(site, {
    tenant,
    config: { ...site.settings, connectors: { plantedconnector: { path: site.root } } },
    env: { ...process.env, OTEL_EXPORTER_OTLP_ENDPOINT: collector.url },
  })
  const admin = await signIn({
    tenant,
    admin: true,
    principals: ['plantedgroup'],
    name: 'plantedkey',
  })
  const traceId = 'ab'.repeat(16)
  const traced = clientOf(url, admin.key, {
    traceparent: `00-${traceId}-${'cd'.repeat(8)}-01`,
    tracestate: 'user=planted',
    'user-agent': 'planted',
  })

  expect((await traced.post('/v1/sync')).json.documents).toMatchObject({ added: 1, failed: 1 })
  const question = 'How many days is the plantedtext allowance?'
  const answer = (await traced.post('/v1/ask', { question })).json
  const [{ chunkId, revisionId }] = answer.citations
  await admin.post('/v1/ask', { question })
  await admin.get(`/v1/citations/${chunkId}`)
  await admin.get('/v1/citations/planted')
  await admin.get('/v1/documents/history', { id: 'plantedmissing' })
  await admin.get('/planted')
  await admin.post('/v1/search', { planted: 1 })
  await admin.post('/v1/search/explain', { query: 'planted', as: ['plantedother'] })
  await admin.post('/v1/keys', { principals: ['plantedgroup'] })
  await clientOf(url, 'planted').get('/v1/me')
  const backEnd = await signIn({ tenant, actsForUsers: true })
  await clientOf(url, backEnd.key, { 'Jeongbon-Principals': 'planteduser' }).post('/v1/ask', {
    question,
  })
  const scraped = await metrics()
  await close()

  const everything = [scraped, ...log, ...collector.bodies].join('\n')
  expect(everything).not.toMatch(/planted/i)
  expect(everything).not.toContain(site.folder)
  expect(everything).not.toContain(admin.key)
  const lines = log.map((line) => JSON.parse(line))
  expect(lines).toContainEqual(
    expect.objectContaining({ event: 'explained_as_another_reader', caller: admin.id }),
  )
  const spans = collector.bodies
    .flatMap((body) => JSON.parse(body).resourceSpans[0].scopeSpans[0].spans)
    .filter((span) => span.traceId === traceId)
  for (const name of ['run', 'search', 'answer']) {
    const span = spans.find((one) => one.name === name && JSON.stringify(one).includes(revisionId))
    expect(spans.find(({ spanId }) => spanId === span.parentSpanId).name).toMatch(/^POST \/v1\//)
  }
  for (const sample of [
    /documents_total\{outcome="added"\} 1/,
    /embeddings_total\{outcome="made",generation="\w{12}"\} 2/,
    /index_entries_total\{change="created".* [1-9]/,
    /model_tokens_total\{role="embedder",model="bigrams".* [1-9]/,
    /model_tokens_total\{role="generator".*"output"\} [1-9]/,
    /model_seconds_total\{role="query"/,
    /failed_activations_total\{.*FILE_NOT_TEXT"\} 1/,
    /citations_total\{outcome="failed"\} 1/,
    /answer_seconds_count\{path="cache_exact",kind="generated"\} 1/,
  ]) {
    expect(scraped).toMatch(sample)
  }
})

test("an unexpected error's message stays out of the log", () => {
  const frames = framesOf(new TypeError('planted\n    at planted (line)'))
  expect(frames.join()).toMatch(/^TypeError,at .*monitoring\.test/)
  expect(frames.join()).not.toContain('planted')
})

test("a notice is logged without a service's own words", () => {
  expect(safePartOf('2 answers were not logged: planted')).toBe('2 answers were not logged')
  expect(safePartOf('The embedder refused "planted".')).toBeUndefined()
})

test('the outbox lags while index work waits, and every alert names a metric that exists', async () => {
  const { site, metrics } = await rules()
  expect(await metrics()).toMatch(/^jeongbon_outbox_lag_seconds 0$/m)
  await site.workspace.catalog.write('default', (db) => enqueue(db, 'default', 'all'))
  await expect.poll(metrics).toMatch(/^jeongbon_outbox_lag_seconds (?!0$)/m)
  const scraped = await metrics()
  expect(scraped).toContain('jeongbon_outbox_rows{state="pending"} 2')

  const names = readFileSync(packageFile('deploy/alerts.yaml'), 'utf8').match(/jeongbon_\w+/g)
  for (const name of names)
    expect(scraped).toContain(`# TYPE ${name.replace(/_(bucket|count)$/, '')} `)
})

test('metrics are for this machine, or for whoever has their token', async () => {
  const { site, url, signIn } = await rules()
  expect((await clientOf(url, '', { 'x-forwarded-for': '192.0.2.1' }).get('/metrics')).status).toBe(
    401,
  )
  const guarded = await serveSite(site, { env: { JEONGBON_METRICS_TOKEN: 'token' } })
  const statuses = []
  for (const key of ['', (await signIn({ admin: true })).key, 'token']) {
    statuses.push((await clientOf(guarded.url, key).get('/metrics')).status)
  }
  expect(statuses).toEqual([401, 401, 200])
})

test('readiness asks whether the catalog answers, and reads none of its work', async () => {
  const { site, url } = await serveRules()
  const statusWithout = async (table: string) => {
    await site.workspace.catalog.write(null, (db) =>
      db.schema.alterTable(table).renameTo(`gone_${table}`).execute(),
    )
    return (await clientOf(url).get('/readyz')).status
  }
  expect(await statusWithout('outbox')).toBe(200)
  expect(await statusWithout('catalog_info')).toBe(503)
})

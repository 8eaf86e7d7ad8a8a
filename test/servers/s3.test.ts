import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer, request } from 'node:http'
import {
  CreateBucketCommand,
  DeleteBucketCommand,
  DeleteObjectsCommand,
  PutObjectCommand,
} from '@aws-sdk/client-s3'
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest'
import { readLocation } from '../../src/connectors/read-location.js'
import { batches } from '../../src/support/collections.js'
import { answeringSite, LEAVE, SICK } from '../answers/fixtures.js'
import { jsonLines, list } from '../connectors/fixtures.js'
import { client } from './s3-client.js'
import { s3Credentials, urls } from './urls.js'
import { useServer } from './use-server.js'

const Bucket = `jeongbon-${randomUUID()}`
const env = {
  AWS_ENDPOINT_URL: urls.s3,
  AWS_ACCESS_KEY_ID: s3Credentials.accessKeyId,
  AWS_SECRET_ACCESS_KEY: s3Credentials.secretAccessKey,
}
const at = (key) => `s3://${Bucket}/${key}`
const listAt = (key, overrides = {}) => list({ path: at(key) }, { env: { ...env, ...overrides } })

const stored = new Set<string>()
async function put(Key, Body = Key) {
  stored.add(Key)
  await client.send(new PutObjectCommand({ Bucket, Key, Body }))
}

const oddNames = [
  '규정 1+2 100%.md',
  'a%20b.md',
  'a b.md',
  'a+b.md',
  'x/q?#&=<>.md',
  '인사/규정.md'.normalize('NFD'),
]
const names = [...oddNames, ...Array.from({ length: 1_001 }, (_, n) => `page-${n}.md`)]

useServer('s3')

beforeAll(async () => {
  // A server that has just started says that it is healthy before it can store anything.
  const patience = { timeout: 120_000, interval: 1_000 }
  await vi.waitFor(() => client.send(new CreateBucketCommand({ Bucket })), patience)
  await vi.waitFor(() => put('hr/ready', 'x'), patience)
  await client.send(
    new DeleteObjectsCommand({ Bucket, Delete: { Objects: [{ Key: 'hr/ready' }] } }),
  )
  await put('hr/empty/', '')
  const keys = [...names.map((name) => `hr/${name}`), 'hr/~$lock.docx', 'hr-old/a.md']
  for (const batch of batches(keys, 16)) await Promise.all(batch.map((key) => put(key)))
})

afterAll(async () => {
  for (const keys of batches([...stored], 1_000)) {
    await client.send(
      new DeleteObjectsCommand({ Bucket, Delete: { Objects: keys.map((Key) => ({ Key })) } }),
    )
  }
  await client.send(new DeleteBucketCommand({ Bucket }))
  client.destroy()
})

/** Relays to the real server, except the requests that `intercept` answers. */
async function relay(intercept = (_url, _response): unknown => false) {
  const requested: string[] = []
  const server = createServer((incoming, response) => {
    requested.push(incoming.url)
    if (intercept(incoming.url, response)) return
    const { method, headers, url: path } = incoming
    request(urls.s3, { method, headers, path }, (reply) => {
      reply.pipe(response.writeHead(reply.statusCode, reply.headers))
    }).end()
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => {
    server.close().closeAllConnections()
  })
  return { requested, env: { AWS_ENDPOINT_URL: `http://127.0.0.1:${server.address().port}` } }
}

test('lists over 1,000 keys without a download, and reads each by its exact key', async () => {
  const via = await relay()
  const found = await listAt('hr', via.env)
  expect(found.ids).toEqual(names.map((name) => name.normalize('NFC')).sort())
  expect(found).toMatchObject({ complete: true, failures: [] })
  expect(via.requested).toEqual(Array(2).fill(expect.stringContaining('list-type=2')))
  for (const name of oddNames) expect(await found.text(name.normalize('NFC'))).toBe(`hr/${name}`)
})

test.each([
  ['status 500', (response) => response.writeHead(500).end()],
  ['a dropped connection', (response) => response.destroy()],
  ['an empty reply', (response) => response.end()],
  ['a login page', (response) => response.end('<html><body>Sign in</body></html>')],
  [
    'cut XML',
    (response) =>
      response.end('<ListBucketResult><IsTruncated>false</IsTruncated><Contents><Key>hr/a'),
  ],
  [
    'no next token',
    (response) =>
      response.end('<ListBucketResult><IsTruncated>true</IsTruncated></ListBucketResult>'),
  ],
])('a second page that fails with %s gives an incomplete listing', async (_, fail) => {
  const via = await relay((url, response) => url.includes('continuation-token') && fail(response))
  const found = await listAt('hr', via.env)
  expect(found).toMatchObject({ complete: false, faults: [[at('hr'), 'SOURCE_UNREADABLE']] })
  expect(found.entries.length).toBeGreaterThan(990)
})

test('a page that fails once is asked for again', async () => {
  let faults = 0
  const via = await relay(
    (url, response) =>
      url.includes('continuation-token') && faults++ === 0 && response.writeHead(503).end(),
  )
  expect((await listAt('hr', via.env)).entries).toHaveLength(names.length)
})

test('the hint follows the content, and bytes newer than the listing are refused', async () => {
  await put('edit/a.md', '15')
  const before = await listAt('edit')
  expect((await listAt('edit')).entry('a.md').changeToken).toBe(before.entry('a.md').changeToken)
  await put('edit/a.md', '20')
  expect((await listAt('edit')).entry('a.md').changeToken).not.toBe(
    before.entry('a.md').changeToken,
  )
  await expect(before.text('a.md')).rejects.toThrow('changed during the sync')
})

test('a download that is cut short is a failure', async () => {
  const via = await relay(
    (url, response) =>
      url.includes('a.md') &&
      response.writeHead(200, { 'content-length': 99 }).write('half', () => response.destroy()),
  )
  await expect((await listAt('hr-old', via.env)).text('a.md')).rejects.toMatchObject({
    code: 'FILE_UNREADABLE',
    retryable: true,
  })
})

test('a JSONL object, a manifest and a single object are sources', async () => {
  await put('one/r.jsonl', jsonLines({ id: 'a', text: 'x' }))
  await put('one/manifest.csv', 'id,path\nB,b.md')
  await put('one/b.md', 'b')
  expect((await listAt('one/r.jsonl')).ids).toEqual(['a'])
  expect(await (await listAt('one/manifest.csv')).text('B')).toBe('b')
  expect((await listAt('one/b.md')).ids).toEqual(['b.md'])
  expect(Buffer.from(await readLocation(at('one/b.md'), { env })).toString()).toBe('b')
  await expect(readLocation(at('one/gone'), { env })).rejects.toThrow('no such object')
})

test('verified answers are imported from an object', async () => {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value)
  onTestFinished(() => void vi.unstubAllEnvs())
  await put('qa/검증.jsonl', jsonLines(LEAVE, { ...SICK, a: '유급 병가는 60일입니다.' }))
  const site = await answeringSite()
  expect(await site.qa.import(at('qa/검증.jsonl'))).toMatchObject({ imported: 1, rejected: 1 })
  expect(await site.ask(LEAVE.q)).toMatchObject({ path: 'gate_instant', answer: LEAVE.a })
  await expect(site.qa.import(at('qa/gone.jsonl'))).rejects.toThrow('no such object')
})

test('a wrong secret or bucket is named, and no key is shown', async () => {
  const refused = await listAt('hr', { AWS_SECRET_ACCESS_KEY: 'not-the-secret' })
  expect(refused.complete).toBe(false)
  expect(refused.failures[0].message).toMatch(/^(?!.*not-the-secret).*secret key is wrong/)
  const missing = await list({ path: `s3://${Bucket}-x` }, { env })
  expect(missing.complete).toBe(false)
  expect(missing.failures[0].message).toContain('no such bucket')
})

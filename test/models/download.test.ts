import { hash } from 'node:crypto'
import { cpSync, readdirSync, statSync, truncateSync } from 'node:fs'
import { connect } from 'node:net'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { downloadModels } from '../../src/models/download.js'
import { openEmbedder } from '../../src/models/embedder.js'
import { DEFAULT_EMBEDDING, MMARCO_MODEL, rerankerSchema } from '../../src/models/settings.js'
import { listen } from './listen.js'
import { scratchFolder, tinyModel } from './tiny-model.js'

const WEIGHTS = 'model.safetensors'
const [OLD, NEW] = ['a'.repeat(40), 'b'.repeat(40)]
const embedding = { model: 'acme/tiny' }

/** Answers as the hub does: small files itself, weights by a redirect to storage elsewhere. */
async function startHub() {
  const commits = { [OLD]: tinyModel(), [NEW]: tinyModel({ seed: 2 }) }
  const state = { main: OLD, status: 0, sendWeights: undefined, requests: [], transfers: [] }
  const storage = await listen((request, response) => {
    state.transfers.push(request.headers)
    const whole = commits[request.url.slice(1)][WEIGHTS]
    if (state.sendWeights) return state.sendWeights(whole, response)
    const start = Number(request.headers.range?.match(/\d+/)[0] ?? 0)
    response.writeHead(start ? 206 : 200).end(whole.subarray(start))
  })
  const hub = await listen((request, response) => {
    state.requests.push(request.headers)
    const [, revision, name] = request.url.match(/resolve\/([^/]+)\/(.+)/)
    const commit = revision === 'main' ? state.main : revision
    const file = (commits[commit] ?? commits[OLD])[name]
    if (state.status || !file) return response.writeHead(state.status || 404).end()
    response.setHeader('x-repo-commit', commit)
    if (name === WEIGHTS) {
      const linked = { 'x-linked-etag': `"${hash('sha256', file)}"`, 'x-linked-size': file.length }
      return response.writeHead(302, { ...linked, location: `${storage.url}/${commit}` }).end()
    }
    const etag = hash('sha1', Buffer.concat([Buffer.from(`blob ${file.length}\0`), file]))
    response.writeHead(200, { etag: `"${etag}"`, 'content-length': file.length }).end(file)
  })
  const env = { HF_ENDPOINT: hub.url, JEONGBON_CACHE: scratchFolder() }
  return Object.assign(state, hub, { env })
}

const download = (env, more = {}) =>
  downloadModels({ embedding, reranker: 'none' }, { env, ...more })

async function embedOnce(env, pinned?) {
  const embedder = await openEmbedder(embedding, { env }, pinned)
  const [vector] = await embedder.embed(['annual leave'], 'passage')
  await embedder.close()
  return { identity: embedder.identity, vector }
}

test('a cache made ahead works elsewhere, with no hub and no writing', async () => {
  const hub = await startHub()
  const progress = []
  await download(hub.env, { onProgress: (step) => progress.push(step) })
  expect(progress.at(-1).done).toBe(progress.at(-1).total)
  hub.close()

  const copy = scratchFolder()
  cpSync(hub.env.JEONGBON_CACHE, copy, { recursive: true })
  const before = readdirSync(copy, { recursive: true })
  expect((await embedOnce({ ...hub.env, JEONGBON_CACHE: copy })).vector).toHaveLength(16)
  expect(readdirSync(copy, { recursive: true })).toEqual(before)
})

test('a broken transfer resumes where it stopped', async () => {
  const hub = await startHub()
  hub.sendWeights = (whole, response) => {
    hub.sendWeights = undefined
    response.writeHead(200, { 'content-length': whole.length }).write(whole.subarray(0, 5000))
    const partial = join(hub.env.JEONGBON_CACHE, 'models/acme--tiny', OLD, `${WEIGHTS}.part`)
    const isWritten = () => statSync(partial, { throwIfNoEntry: false })?.size === 5000
    vi.waitUntil(isWritten, 30_000).finally(() => response.destroy())
  }
  await download(hub.env)
  expect(hub.transfers.map(({ range }) => range)).toEqual([undefined, 'bytes=5000-'])
})

test('damaged weights are never kept, and the next run recovers', async () => {
  const hub = await startHub()
  hub.sendWeights = (whole, response) => response.end(Buffer.from(whole).fill(0, 9000, 9004))
  await expect(download(hub.env)).rejects.toThrow(
    'model.safetensors arrived with the wrong checksum',
  )
  expect(`${readdirSync(hub.env.JEONGBON_CACHE, { recursive: true })}`).not.toContain(WEIGHTS)
  hub.sendWeights = undefined
  expect((await embedOnce(hub.env)).identity.weights).toBe(OLD)
})

test('a cached file that was cut short is fetched again', async () => {
  const hub = await startHub()
  const [{ folder }] = await download(hub.env)
  const { vector } = await embedOnce(hub.env)
  truncateSync(join(folder, WEIGHTS), 100)
  expect((await embedOnce(hub.env)).vector).toEqual(vector)
})

test('racing downloads transfer the weights once', async () => {
  const hub = await startHub()
  await Promise.all([download(hub.env), download(hub.env), download(hub.env)])
  expect(hub.transfers).toHaveLength(1)
})

test('a branch that moves changes neither this machine nor one given the generation', async () => {
  const hub = await startHub()
  const first = await embedOnce(hub.env)
  hub.main = NEW
  const elsewhere = () => ({ ...hub.env, JEONGBON_CACHE: scratchFolder() })
  expect(await embedOnce(hub.env)).toEqual(first)
  expect(await embedOnce(elsewhere(), first.identity)).toEqual(first)
  expect((await embedOnce(elsewhere())).vector).not.toEqual(first.vector)
})

test('the token goes to the hub, and not to its storage', async () => {
  const hub = await startHub()
  await download({ ...hub.env, HF_TOKEN: 'hf_secret\n' })
  expect(new Set(hub.requests.map((headers) => headers.authorization))).toEqual(
    new Set(['Bearer hf_secret']),
  )
  expect(hub.transfers.map((headers) => headers.authorization)).toEqual([undefined])
})

test('a proxy carries the download', async () => {
  const hub = await startHub()
  const proxy = await listen(() => {})
  const tunnels = []
  proxy.server.on('connect', (request, client) => {
    tunnels.push(request.url)
    client.write('HTTP/1.1 200 OK\r\n\r\n')
    const upstream = connect(hub.port, '127.0.0.1')
    client
      .on('error', () => {})
      .pipe(upstream.on('error', () => {}))
      .pipe(client)
  })
  // The same hub, spelt so that it is not taken for loopback, which bypasses a proxy.
  const host = `[::ffff:7f00:1]:${hub.port}`
  await download({ ...hub.env, HF_ENDPOINT: `http://${host}`, HTTP_PROXY: proxy.url })
  expect(new Set(tunnels)).toEqual(new Set([host]))
})

test.each([401, 404, 503, 'closed'])('a hub that is %s gives one instruction', async (fault) => {
  const hub = await startHub()
  if (fault === 'closed') hub.close()
  else hub.status = fault as number
  await expect(embedOnce(hub.env)).rejects.toMatchObject({
    code: 'MODEL_UNAVAILABLE',
    message: expect.stringContaining(`Cannot download acme/tiny from ${hub.url}`),
    hint: expect.stringContaining('jeongbon models download'),
  })
})

test.each([
  [{ embedding: DEFAULT_EMBEDDING, reranker: 'none' }, /Apache-2.0.*commercial use/],
  [
    { embedding: 'none', reranker: rerankerSchema.parse({ model: MMARCO_MODEL }) },
    /Apache-2.0.*MS MARCO.*non-commercial/,
  ],
] as const)('a pinned model names its terms, and no mirror can swap it', async (models, terms) => {
  const hub = await startHub()
  const notices = []
  const context = { env: hub.env, onNotice: (notice) => notices.push(notice) }
  await expect(downloadModels(models, context)).rejects.toThrow('wrong checksum')
  expect(notices).toEqual([expect.stringMatching(terms)])
})

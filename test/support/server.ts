import { expect } from 'vitest'
import { ROUTES } from '../../src/server/routes/index.js'
import { type ServerOptions, startServer } from '../../src/server/server.js'
import { onFinished } from './cleanup.js'
import type { Site } from './site.js'

/** Calls a server, and holds every JSON reply to its route's schema, with no field left out of it. */
export function clientOf(url: string, key?: string, headers: Record<string, string> = {}) {
  async function call(method: string, path: string, body?: unknown) {
    const isRaw = body === undefined || body instanceof FormData || typeof body === 'string'
    const response = await fetch(url + path, {
      method,
      headers: { ...(key && { authorization: `Bearer ${key}` }), ...headers },
      body: isRaw ? body : JSON.stringify(body),
    })
    const text = await response.text()
    const json = /json/.test(response.headers.get('content-type') ?? '') && JSON.parse(text)
    const route = ROUTES.find(
      (one) =>
        one.method === method &&
        new RegExp(`^${one.path.replace(/\{\w+\}/, '[^/]+')}(\\?|$)`).test(path),
    )
    if (route && json && response.ok) expect(json).toEqual(route.reply.parse(json))
    return { status: response.status, headers: response.headers, text, json }
  }
  return {
    key,
    call,
    get: (path: string, query = {}) => call('GET', `${path}?${new URLSearchParams(query)}`),
    post: (path: string, body: unknown = {}) => call('POST', path, body),
  }
}

export function eventsIn(text: string) {
  return [...text.matchAll(/^event: (\w+)\ndata: (.*)$/gm)].map(([, event, data]) => ({
    event,
    data: JSON.parse(data),
  }))
}

/** A server of the site's catalog, in this process, until the test ends. Its jobs need a build. */
export async function serveSite(site: Site, options: Partial<ServerOptions> = {}) {
  const log: string[] = []
  const server = await startServer({
    host: '127.0.0.1',
    port: 0,
    data: site.data,
    config: site.settings,
    log: (line) => log.push(line),
    ...options,
  })
  let closed: Promise<void> | undefined
  const close = () => {
    closed ??= server.close()
    return closed
  }
  onFinished(close)
  const { url } = server
  await expect
    .poll(async () => (await fetch(`${url}/readyz`)).status, { timeout: 60_000 })
    .toBe(200)

  /** A client with a new key. */
  async function signIn(keyOptions = {}) {
    const { id, key } = await site.jeongbon.keys.create(keyOptions)
    return { id, ...clientOf(url, key) }
  }
  return { url, log, close, signIn, metrics: async () => (await fetch(`${url}/metrics`)).text() }
}

import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'

export interface EmbeddingServer {
  /** Ends in `/v1`. */
  readonly url: string
  /** Every text embedded so far, in order. Refused requests add nothing. */
  texts: string[]
  /** Returns the HTTP status with which to refuse a request, or undefined to answer it. */
  failWhen?: ((texts: string[]) => number | undefined) | undefined
  delayMs: number
  /** Holds every reply until it resolves. */
  beforeReply?: () => Promise<void>
  close(): Promise<void>
}

/** Counts hashed character pairs, so that texts which share wording are near. */
export function bigramVector(text: string, dimensions: number): number[] {
  const vector = new Array<number>(dimensions).fill(0)
  const padded = ` ${text.toLowerCase().replace(/\s+/g, ' ')} `
  for (let at = 1; at < padded.length; at++) {
    let hash = Math.imul((padded.charCodeAt(at - 1) << 16) | padded.charCodeAt(at), 0x9e3779b1)
    hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b) >>> 0
    const slot = (hash >>> 8) % dimensions
    vector[slot] = (vector[slot] ?? 0) + 1
  }
  const length = Math.sqrt(vector.reduce((sum, value) => sum + value * value, 0))
  return vector.map((value) => value / length)
}

/** An OpenAI-compatible embeddings server on loopback, for quick tests and injected faults. */
export async function startEmbeddingServer({ dimensions = 256 } = {}): Promise<EmbeddingServer> {
  const http = createServer(async (request, response) => {
    const reply = (status: number, body: unknown) => {
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
    }
    const body = (await json(request).catch(() => null)) as { input?: string | string[] } | null
    if (request.url !== '/v1/embeddings') return reply(404, { error: { message: 'Not found.' } })
    if (!body?.input) return reply(400, { error: { message: 'No input.' } })

    const texts = [body.input].flat()
    if (server.delayMs > 0) await sleep(server.delayMs)
    await server.beforeReply?.()
    const status = server.failWhen?.(texts)
    if (status) return reply(status, { error: { message: 'The test refused this request.' } })

    for (const text of texts) server.texts.push(text)
    const data = texts.map((text, index) => ({ index, embedding: bigramVector(text, dimensions) }))
    reply(200, { object: 'list', data })
  })
  await new Promise<void>((resolve) => http.listen(0, '127.0.0.1', resolve))

  const server: EmbeddingServer = {
    url: `http://127.0.0.1:${(http.address() as AddressInfo).port}/v1`,
    texts: [],
    delayMs: 0,
    close: () =>
      new Promise((resolve) => {
        http.close(() => resolve())
        http.closeAllConnections()
      }),
  }
  return server
}

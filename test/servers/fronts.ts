import { readFileSync } from 'node:fs'
import * as http from 'node:http'
import * as https from 'node:https'
import * as net from 'node:net'
import { dirname, join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'
import { certificateFile } from './urls.js'

// Fronts stand on loopback before a real server, to watch requests and to inject faults.

async function listen(server, target: string, protocol?: string) {
  const sockets = new Set<net.Socket>()
  server.on('connection', (socket) => sockets.add(socket))
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve))
  const cut = () => {
    for (const socket of sockets) socket.destroy()
  }
  onTestFinished(() => {
    server.close()
    cut()
  })
  const url = new URL(target)
  url.protocol = protocol ?? url.protocol
  url.host = `127.0.0.1:${server.address().port}`
  return { url: url.href, cut }
}

/** Passes bytes on until `isSilent` is set, and swallows them from then on. */
export async function tcpFront(target: string) {
  const { hostname, port } = new URL(target)
  const front = { isSilent: false, connections: 0 }
  const server = net.createServer((client) => {
    front.connections++
    const upstream = net.connect(Number(port), hostname)
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ]) {
      from.on('data', (bytes) => front.isSilent || to.write(bytes))
      from.on('error', () => {})
      from.on('close', () => to.destroy())
    }
  })
  return Object.assign(front, await listen(server, target))
}

/**
 * Records each request, and passes it on unless `answer` returns `{ status, body }`. `answer` also
 * gets `forward(body)`, which asks the real server.
 */
export async function httpFront(target: string, { tls = false, answer = undefined } = {}) {
  const front = { ca: '', requests: [], answer }

  async function serve(incoming, outgoing) {
    const { method, url: path, headers } = incoming
    const request = { method, path, headers, body: (await buffer(incoming)).toString() }
    front.requests.push(request)
    const { accept = '*/*' } = headers
    const forward = async (body = request.body) => {
      const reply = await fetch(new URL(path, target), {
        method,
        headers: { 'content-type': headers['content-type'] ?? 'application/json', accept },
        body: body || undefined,
      })
      return { status: reply.status, body: await reply.text() }
    }
    const { status, body } = (await front.answer?.(request, forward)) ?? (await forward())
    outgoing.writeHead(status, {
      'content-type': body.startsWith('<') ? 'text/html' : 'application/json',
      'x-elastic-product': 'Elasticsearch',
    })
    outgoing.end(body)
  }

  if (tls) front.ca = await certificateFile()
  const server = tls
    ? https.createServer(
        { cert: readFileSync(front.ca), key: readFileSync(join(dirname(front.ca), 'key.pem')) },
        serve,
      )
    : http.createServer(serve)
  return Object.assign(front, await listen(server, target, tls ? 'https:' : 'http:'))
}

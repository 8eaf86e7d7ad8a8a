import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'

interface ChatRequest {
  messages: { role: string; content: string }[]
  authorization: string | undefined
  [field: string]: unknown
}

/** Text to send, bytes to write as they are, or something to await in mid-reply. */
type Step = string | Uint8Array | (() => unknown)

interface ScriptedReply {
  steps?: Step[]
  /** A finish reason, `stop` by default; or `drop` the connection, `hang`, or `end` with none. */
  finish?: string
  /** Refuses the request with this HTTP status, and `error` as the message. */
  status?: number
  error?: string
  contentType?: string
}

type Reply = string | ScriptedReply

export interface ChatServer {
  /** Ends in `/v1`. */
  readonly url: string
  readonly requests: ChatRequest[]
  /** How many replies were closed before their end. */
  hangUps: number
  reply: Reply | ((request: ChatRequest) => Reply | Promise<Reply>)
  close(): Promise<void>
}

export function chatEvent(delta: object, finish: string | null = null): Buffer {
  const chunk = { choices: [{ index: 0, delta, finish_reason: finish }] }
  return Buffer.from(`data: ${JSON.stringify(chunk)}\n\n`)
}

/** An OpenAI-compatible chat server on loopback that says what a test tells it to. */
export async function startChatServer(reply: ChatServer['reply'] = ''): Promise<ChatServer> {
  const http = createServer(async (incoming, response) => {
    const body = (await json(incoming).catch(() => ({}))) as ChatRequest
    const request = { ...body, authorization: incoming.headers.authorization }
    server.requests.push(request)
    response.on('close', () => {
      if (!response.writableEnded) server.hangUps++
    })

    const chosen = typeof server.reply === 'function' ? await server.reply(request) : server.reply
    const script = typeof chosen === 'string' ? { steps: chosen.split(/(?<= )/) } : chosen
    const { steps = [], finish = 'stop', error = 'The test refused this request.' } = script
    const status = incoming.url === '/v1/chat/completions' ? script.status : 404
    if (status) {
      response.writeHead(status, { 'content-type': 'application/json', 'retry-after': '0' })
      return response.end(JSON.stringify({ error: { message: error } }))
    }

    response.writeHead(200, { 'content-type': script.contentType ?? 'text/event-stream' })
    response.flushHeaders()
    for (const step of steps) {
      if (response.destroyed) return
      if (typeof step === 'function') await step()
      else {
        const bytes = typeof step === 'string' ? chatEvent({ content: step }) : step
        await new Promise((resolve) => response.write(bytes, resolve))
      }
    }
    if (finish === 'drop') response.destroy()
    else if (finish === 'end') response.end()
    else if (finish !== 'hang') response.end(`${chatEvent({}, finish)}data: [DONE]\n\n`)
  })
  await new Promise<void>((resolve) => http.listen(0, '127.0.0.1', resolve))

  const server: ChatServer = {
    url: `http://127.0.0.1:${(http.address() as AddressInfo).port}/v1`,
    requests: [],
    hangUps: 0,
    reply,
    close: () =>
      new Promise((resolve) => {
        http.close(() => resolve())
        http.closeAllConnections()
      }),
  }
  return server
}

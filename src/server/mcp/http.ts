import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js'
import type { Dispatcher } from '../dispatch.js'
import type { RequestContext } from '../exchange.js'
import { readJson } from '../input.js'
import { HttpError } from '../problems.js'
import type { Parts } from '../route.js'
import { createMcpServer } from './tools.js'

/** Without sessions: every request is authenticated anew, and any server may take it. */
export async function serveMcp(
  c: RequestContext,
  { jeongbon, config }: Parts,
  dispatcher: Dispatcher,
): Promise<Response> {
  const { exchange } = c.var
  const { signal } = exchange.hangUp
  const { reader, admin, id: asker } = await dispatcher.identify(c)
  const parsedBody = await readJson(c, config.server.limits.bodyBytes)
  if (Array.isArray(parsedBody)) {
    // The protocol has dropped batches, and one would count as a single request.
    throw new HttpError(400, 'REQUEST_INVALID', 'The body is a batch.', {
      hint: 'Send one message a request.',
    })
  }
  return dispatcher.lanes.reader.run(signal, async () => {
    const explain = (error: unknown) => exchange.fail(error)
    const server = createMcpServer(jeongbon, { reader, admin, asker, signal, explain })
    const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true })
    await server.connect(transport)
    try {
      return await transport.handleRequest(c.req.raw, { parsedBody })
    } finally {
      await server.close()
    }
  })
}

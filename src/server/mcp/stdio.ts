import { once } from 'node:events'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import type { Jeongbon } from '../../library/jeongbon.js'
import type { Reader } from '../../policy/types.js'
import { problemOf } from '../problems.js'
import { createMcpServer } from './tools.js'

/** Serves until the client closes the input, or the signal aborts. */
export async function serveStdio(
  jeongbon: Jeongbon,
  reader: Reader,
  signal: AbortSignal,
): Promise<void> {
  const explain = (error: unknown) => problemOf(error, '', { admin: false })
  const server = createMcpServer(jeongbon, { reader, admin: false, signal, explain })
  await server.connect(new StdioServerTransport())
  await once(process.stdin, 'end', { signal }).catch(() => {})
  await server.close()
}

import { createServer } from 'node:http'
import { onTestFinished } from 'vitest'

/** An HTTP server on loopback that lasts until the test ends. */
export async function listen(handler) {
  const server = createServer(handler)
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))
  const close = () => {
    server.close()
    server.closeAllConnections()
  }
  onTestFinished(close)
  const { port } = server.address() as { port: number }
  return { server, port, url: `http://127.0.0.1:${port}`, close }
}

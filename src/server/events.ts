import type { RequestContext } from './exchange.js'
import { openAiErrorOf } from './problems.js'
import type { Call } from './route.js'

/** Below the idle limit of common proxies. */
const HEARTBEAT_MS = 15_000

/**
 * Replies with server-sent events, the last of which is the result or the error. The reply starts
 * with the first event, so a failure before it keeps its own status.
 */
export function replyInEvents(
  c: RequestContext,
  work: (emit: NonNullable<Call['emit']>) => Promise<unknown>,
): Promise<Response> {
  const { exchange } = c.var
  return new Promise((resolve, reject) => {
    let controller: ReadableStreamDefaultController<Uint8Array> | undefined
    let isOver = false
    const write = (text: string): void => {
      if (isOver) return
      if (!controller) {
        const stream = new ReadableStream<Uint8Array>({
          start(opened) {
            controller = opened
          },
          cancel() {
            isOver = true
          },
        })
        const type = 'text/event-stream; charset=utf-8'
        resolve(c.body(stream, 200, { 'content-type': type, 'x-accel-buffering': 'no' }))
      }
      controller?.enqueue(Buffer.from(text))
    }
    const emit = (event: string | null, data: unknown): void =>
      write(`${event ? `event: ${event}\n` : ''}data: ${JSON.stringify(data)}\n\n`)
    const heartbeat = setInterval(() => write(':\n\n'), HEARTBEAT_MS)

    work(emit)
      .then((result) => (exchange.isOpenAi ? write('data: [DONE]\n\n') : emit('result', result)))
      .catch((error: unknown) => {
        if (!controller) return reject(error)
        const problem = exchange.fail(error)
        if (exchange.isOpenAi) emit(null, openAiErrorOf(problem))
        else emit('error', problem)
      })
      .finally(() => {
        clearInterval(heartbeat)
        if (!isOver) controller?.close()
        // A killed job's last messages can arrive after its exit.
        isOver = true
      })
  })
}

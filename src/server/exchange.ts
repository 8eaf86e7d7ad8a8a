import { AsyncLocalStorage } from 'node:async_hooks'
import { randomUUID } from 'node:crypto'
import type { HttpBindings } from '@hono/node-server'
import type { Context as HonoContext } from 'hono'
import type { Trace } from './monitoring/tracing.js'
import { type ProblemDetails, problemOf } from './problems.js'

/** One request and its reply, as far as monitoring may know them. */
export class Exchange {
  readonly id = randomUUID()
  readonly started = performance.now()
  readonly hangUp = new AbortController()
  /** The route's pattern, never the path that was asked for. */
  route = 'other'
  isOpenAi = false
  caller: string | undefined
  admin = false
  trace: Trace | undefined
  code: string | undefined
  /** Where an unexpected error was thrown. Its message may quote a document, so it is left out. */
  stack: string[] | undefined

  fail(error: unknown): ProblemDetails {
    const problem = problemOf(error, this.id, this)
    if (this.hangUp.signal.aborted) return problem
    this.code = problem.code
    if (problem.status === 500) this.stack = framesOf(error)
    return problem
  }
}

export function framesOf(error: unknown): string[] {
  if (!(error instanceof Error)) return []
  const lines = (error.stack ?? '').split('\n').slice(error.message.split('\n').length)
  return [error.name, ...lines.filter((line) => /^ {4}at /.test(line)).map((line) => line.trim())]
}

/** Tells which request the library's activity belongs to. */
export const currentExchange = new AsyncLocalStorage<Exchange>()

export interface HonoEnvironment {
  Bindings: HttpBindings
  Variables: { exchange: Exchange }
}

export type RequestContext = HonoContext<HonoEnvironment>

import { isUtf8 } from 'node:buffer'
import type { IncomingMessage } from 'node:http'
import type { z } from 'zod'
import { isOneSlipFrom, lettersOf } from '../support/spelling.js'
import { PRINCIPALS_HEADER } from './callers.js'
import type { RequestContext } from './exchange.js'
import { HttpError } from './problems.js'
import { hasBody, type Route } from './route.js'
import { scopeFields } from './schemas/values.js'

const DETAIL_CHARACTERS_MAX = 300

/** The request's parameters and body, checked against the route's schema. */
export async function readInput(
  c: RequestContext,
  route: Route,
  bytesMax: number,
): Promise<Record<string, unknown>> {
  const query = Object.entries(c.req.queries()).map(([name, values]) => [
    name,
    values.length === 1 ? values[0] : values,
  ])
  if (hasBody(route) && query.length > 0 && !route.isOpenAi) {
    throw invalid('This route takes its input in the body, not in the query.')
  }
  const given = !hasBody(route)
    ? Object.fromEntries(query)
    : await (route.isMultipart ? readForm : readJson)(c, bytesMax)
  if (typeof given !== 'object' || given === null || Array.isArray(given)) {
    throw invalid('The body is not a JSON object.')
  }
  if (route.isOpenAi && hasBody(route))
    refuseLostScope(Object.keys(given), Object.keys(c.req.queries()))
  const result = route.input.safeParse({ ...given, ...c.req.param() })
  if (result.success) return result.data
  const [{ path, message }] = result.error.issues as [z.core.$ZodIssue]
  throw invalid(`${path.length > 0 ? `${path.join('.')}: ` : ''}${message}.`)
}

/**
 * OpenAI's clients send many fields that mean nothing here, and those are ignored. One that was
 * meant to narrow the answer is not: the caller would get more than it asked for.
 */
function refuseLostScope(inBody: readonly string[], inQuery: readonly string[]): void {
  const unread = [...inBody.filter((name) => !Object.hasOwn(scopeFields, name)), ...inQuery]
  for (const name of unread) {
    const letters = lettersOf(name)
    const isFilter = ['filter', 'filters', 'metadatafilter'].some((known) =>
      isOneSlipFrom(letters, known),
    )
    if (isFilter || /^asof(?:date)?$/.test(letters)) {
      throw invalid(
        `"${name}" is not read here. Send "${isFilter ? 'filters' : 'asOf'}" in the body.`,
      )
    }
    if (/^(?:readers?|principals?)$/.test(letters)) {
      throw invalid(`"${name}" is not read here. The key, or ${PRINCIPALS_HEADER}, says who reads.`)
    }
  }
}

export async function readJson(c: RequestContext, bytesMax: number): Promise<unknown> {
  const bytes = await readBody(c.env.incoming, bytesMax)
  if (!isUtf8(bytes)) throw invalid('The body is not UTF-8.')
  try {
    return JSON.parse(new TextDecoder().decode(bytes) || '{}')
  } catch {
    throw invalid('The body is not JSON.')
  }
}

async function readForm(c: RequestContext, bytesMax: number): Promise<unknown> {
  const headers = { 'content-type': c.req.header('content-type') ?? '' }
  const body = new Response(await readBody(c.env.incoming, bytesMax), { headers })
  const form = await body.formData().catch(() => {
    throw invalid('The body is not multipart/form-data.')
  })
  const fields = [...form]
  if (new Set(form.keys()).size < fields.length) throw invalid('A field of the form is repeated.')
  return Object.fromEntries(fields)
}

async function readBody(incoming: IncomingMessage, bytesMax: number): Promise<Buffer<ArrayBuffer>> {
  const refuse = (): never => {
    throw new HttpError(413, 'BODY_TOO_LARGE', `The body is larger than ${bytesMax} bytes.`, {
      hint: 'Send less, or raise the limit under server.limits.',
    })
  }
  if (Number(incoming.headers['content-length']) > bytesMax) refuse()
  const pieces: Buffer[] = []
  let size = 0
  // Destroying the request would take the connection along, before the refusal is sent.
  for await (const piece of incoming.iterator({ destroyOnReturn: false })) {
    size += piece.length
    if (size > bytesMax) refuse()
    pieces.push(piece)
  }
  return Buffer.concat(pieces)
}

function invalid(message: string): HttpError {
  const detail = message.slice(0, DETAIL_CHARACTERS_MAX).toWellFormed()
  return new HttpError(400, 'REQUEST_INVALID', detail, {
    hint: 'Correct the request; /openapi.json describes every route.',
  })
}

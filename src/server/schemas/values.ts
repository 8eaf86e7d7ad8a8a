import { z } from 'zod'
import { QUERY_CHARACTERS_MAX } from '../../search/query.js'

export const nothing = z.strictObject({})

/** An id or a name. PostgreSQL stores no NUL. */
export const line = z
  .string()
  .min(1)
  .max(2_048)
  .regex(/^[^\0]*$/, 'expected text without NUL')

export const query = z.string().describe(`Plain text of up to ${QUERY_CHARACTERS_MAX} characters.`)

export const day = z.iso.date()
export const time = z.iso.datetime()
export const strings = z.array(z.string())
export const principals = z.array(line).max(10_000)
export const metadata = z.record(z.string(), z.unknown())

export const stream = z.boolean().optional().describe('Reply with server-sent events.')
export const format = z.enum(['json', 'csv']).optional()

/** In a query, where every value is text. */
export const wholeNumber = (max: number) => z.coerce.number().int().min(1).max(max)

export const pageFields = {
  limit: wholeNumber(1_000).optional(),
  cursor: line.optional().describe('The `next` of the page before.'),
}
export const next = z.string().nullable().describe('Null on the last page.')

export const faultSchema = z.object({ code: z.string(), message: z.string() }).meta({ id: 'Fault' })

const bound = z.union([z.string(), z.number()]).optional()
const term = z
  .union([
    z.string(),
    z.number(),
    z.boolean(),
    z.strictObject({ gt: bound, gte: bound, lt: bound, lte: bound }),
  ])
  .meta({ id: 'FilterTerm' })

export const scopeFields = {
  filters: z
    .record(z.string(), z.union([term, z.array(term)]))
    .optional()
    .describe('By metadata. Any term of a key may match, and every key must.'),
  asOf: day.optional().describe('Read what was in force on this day.'),
}

export const searchRewrite = z
  .boolean()
  .optional()
  .describe('True lets the configured chat model restate the query, which is searched for too.')

export const askRewrite = z
  .boolean()
  .optional()
  .describe('False keeps the configured chat model from restating the question for search.')

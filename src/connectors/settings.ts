import { z } from 'zod'
import { splitList } from '../policy/fields.js'
import { holdsRecords, matchingRules, RECORD_BOUNDARY } from '../policy/globs.js'
import { isReadersKey, principalOf } from '../policy/readers.js'

const name = z.string().trim().min(1)

function globProblem(pattern: string): string | undefined {
  if (pattern.trim() === '') return 'a pattern cannot be empty'
  if (pattern.length > 1024) return 'a pattern has at most 1024 characters'
  if (pattern.trim().startsWith('!')) {
    return 'a pattern cannot be negated; for a name that starts with !, write ./!name'
  }
  if (/(?:^|[\\/])\.\.(?:[\\/]|$)|^[a-z]:[\\/]/i.test(pattern)) {
    return "a pattern is relative to the connector's path and stays inside it"
  }
  return undefined
}

const glob = z.string().superRefine((pattern, context) => {
  const message = globProblem(pattern)
  if (message) context.addIssue({ code: 'custom', message })
})

const globs = z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(glob))

function byGlob<Value extends z.ZodType>(value: Value): z.ZodRecord<z.ZodString, Value> {
  return z.record(z.string(), value).superRefine((rules, context) => {
    for (const pattern of Object.keys(rules)) {
      const message = globProblem(pattern)
      if (message) context.addIssue({ code: 'custom', message, path: [pattern] })
    }
  })
}

const principals = z.preprocess(
  (value) => (typeof value === 'string' && value.trim() !== '' ? splitList(value) : value),
  z.array(
    z
      .string('expected a name; put a number in quotes')
      .refine((value) => principalOf(value) !== undefined, 'expected a name on one line'),
    'expected a list of principals, such as [hr, kim]',
  ),
)

const defaults = z
  .record(z.string(), z.json())
  .refine(
    (metadata) => !Object.keys(metadata).some(isReadersKey),
    "readers are not metadata; move them to the connector's readers",
  )

const fieldType = z.enum(['string', 'number', 'boolean', 'date', 'url', 'list'])
const field = z.union(
  [fieldType, z.strictObject({ type: fieldType.optional(), required: z.boolean().optional() })],
  `expected one of ${fieldType.options.join(', ')}, or { type, required }`,
)

const endpoint = z
  .url({ protocol: /^https?$/, error: 'expected a URL that starts with http:// or https://' })
  .refine(
    (url) => !/[@?]/.test(url),
    'cannot hold credentials; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY',
  )

export const connectorSchema = z.strictObject({
  path: z.string().min(1),
  manifest: z.string().min(1).optional(),
  readers: byGlob(principals).optional(),
  include: globs.optional(),
  exclude: globs.optional(),
  id: name.optional(),
  defaults: byGlob(defaults).optional(),
  fields: z
    .record(name, field)
    .refine((fields) => !Object.keys(fields).some(isReadersKey), 'readers are not metadata')
    .optional(),
  converters: byGlob(
    z.array(z.string(), 'expected the command and its arguments as a list').min(1),
  ).optional(),
  s3: z
    .strictObject({
      endpoint: endpoint.optional(),
      region: name.optional(),
      pathStyle: z.boolean().optional(),
    })
    .optional(),
  effective: name.optional(),
  supersedes: z.record(name, name).optional(),
})

/** Plain JSON with no secret in it: the catalog stores it. */
export type ConnectorSettings = z.output<typeof connectorSchema>

/** The command of the most specific pattern. A record is text already, whatever its id ends in. */
export function converterFor(
  settings: ConnectorSettings,
  path: string,
): readonly string[] | undefined {
  if (!settings.converters || holdsRecords(settings.path) || RECORD_BOUNDARY.test(path)) {
    return undefined
  }
  return matchingRules(settings.converters, path).at(-1)
}

import { z } from 'zod'
import { INDEX_SERVERS } from './registry.js'

const SERVER_TYPES = Object.keys(INDEX_SERVERS) as (keyof typeof INDEX_SERVERS)[]

const variableName = z
  .string()
  .regex(/^[A-Za-z_]\w*$/, 'Give the name of an environment variable, not the secret itself.')

const fields = z.strictObject({
  type: z.enum(['embedded', ...SERVER_TYPES]).default('embedded'),
  url: z.union([z.string(), z.array(z.string()).min(1)]).optional(),
  /** A PEM file of the authorities to trust, in place of the system's. */
  ca: z.string().min(1).optional(),
  username: z.string().min(1).optional(),
  passwordEnv: variableName.optional(),
  apiKeyEnv: variableName.optional(),
  timeoutMs: z.int().min(1).max(3_600_000).default(30_000),
  /** Copies beside the first. Like `shards` and `nori`, it is read when an index is created. */
  replicas: z.int().min(0).optional(),
  shards: z.int().min(1).optional(),
  /** Untested: no server with the plugin was available. */
  nori: z.strictObject({ dictionary: z.string().min(1).optional() }).optional(),
  tenant: z.string().min(1).optional(),
  database: z.string().min(1).optional(),
})

export type IndexSettings = z.output<typeof fields>

export const indexSchema = fields.superRefine((settings, check) => {
  const { type, timeoutMs: _, ...rest } = settings
  const refuse = (key: string, message: string) =>
    check.addIssue({ code: 'custom', path: [key], message })

  const keys = type === 'embedded' ? [] : INDEX_SERVERS[type].keys
  for (const [key, value] of Object.entries(rest)) {
    if (value !== undefined && !keys.includes(key)) {
      refuse(key, `An index of type ${type} takes no ${key}. Remove it or change the type.`)
    }
  }
  if (type === 'embedded') return

  const urls = urlsOf(settings)
  const schemes = type === 'postgres' ? ['postgres:', 'postgresql:'] : ['http:', 'https:']
  if (urls.length === 0 && type !== 'postgres') refuse('url', `Give the URL of the ${type} server.`)
  if (urls.length > 1 && type !== 'opensearch' && type !== 'elasticsearch') {
    refuse('url', `An index of type ${type} takes one URL. Put a load balancer before its nodes.`)
  }
  if (!urls.every((url) => schemes.includes(URL.parse(url)?.protocol ?? ''))) {
    refuse('url', `Give a URL that starts with ${schemes.join('// or ')}//.`)
  }
})

export function urlsOf(settings: IndexSettings): string[] {
  return [settings.url ?? []].flat()
}

/** Where the index lives, without secrets. Credentials, time-outs and URL order do not count. */
export function indexLocation(settings: IndexSettings): string {
  const places = urlsOf(settings).map((text) => {
    const url = new URL(text)
    return `${url.host || (url.searchParams.get('host') ?? '')}${url.pathname.replace(/\/$/, '')}`
  })
  const parts = [settings.type, places.sort().join(','), settings.tenant, settings.database]
  return parts.filter(Boolean).join(' ')
}

import { z } from 'zod'
import { route } from '../route.js'
import { line, nothing, principals, strings, time } from '../schemas/values.js'

const keySchema = z
  .object({
    id: z.string(),
    tenant: z.string(),
    name: z.string().nullable(),
    principals: strings,
    admin: z.boolean(),
    actsForUsers: z.boolean(),
    state: z.enum(['active', 'expired', 'revoked']),
    createdAt: time,
    expiresAt: time.nullable(),
  })
  .meta({ id: 'Key' })

export const KEY_ROUTES = [
  route({
    id: 'listKeys',
    method: 'GET',
    path: '/v1/keys',
    summary: "The tenant's keys, newest first",
    access: 'admin',
    input: nothing,
    reply: z.object({ keys: z.array(keySchema) }),
    handle: async (_, { jeongbon, asOperator }) => ({ keys: await jeongbon.keys.list(asOperator) }),
  }),
  route({
    id: 'createKey',
    method: 'POST',
    path: '/v1/keys',
    summary: 'Create a key of this tenant. Its secret is shown only here',
    access: 'admin',
    input: z.strictObject({
      name: line.optional(),
      principals: principals.optional(),
      admin: z.boolean().optional(),
      actsForUsers: z.boolean().optional(),
      expiresInDays: z.number().positive().optional(),
    }),
    reply: keySchema.extend({ key: z.string() }),
    async handle(options, { jeongbon, asOperator, monitor }) {
      const key = await jeongbon.keys.create({ ...options, ...asOperator })
      monitor.log('info', 'key_created', { key: key.id, admin: key.admin })
      return key
    },
  }),
  route({
    id: 'revokeKey',
    method: 'DELETE',
    path: '/v1/keys/{id}',
    summary: 'Revoke a key, from the next request',
    access: 'admin',
    input: z.strictObject({ id: line }),
    reply: keySchema,
    async handle({ id }, { jeongbon, asOperator, monitor }) {
      const key = await jeongbon.keys.revoke(id, asOperator)
      monitor.log('info', 'key_revoked', { key: key.id })
      return key
    },
  }),
]

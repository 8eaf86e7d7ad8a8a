import { randomBytes } from 'node:crypto'
import type { KeyRow } from '../catalog/key-tables.js'
import { ensureTenant } from '../catalog/tenants.js'
import { namedTenantOf, type TenantOptions, tenantOf } from '../config/call-options.js'
import { sha256 } from '../identity/hash.js'
import { checkReader, principalsOf } from '../policy/readers.js'
import { JeongbonError, UsageError } from '../support/errors.js'
import { DAY_MS, DAYS_MAX, isoTime } from '../support/time.js'
import type { Workspace } from '../workspace/workspace.js'

export interface Key {
  readonly id: string
  readonly tenant: string
  readonly name: string | null
  readonly principals: readonly string[]
  readonly admin: boolean
  /** Whether its holder may name the user for whom each request is made. */
  readonly actsForUsers: boolean
  readonly state: 'active' | 'expired' | 'revoked'
  readonly createdAt: string
  readonly expiresAt: string | null
}

interface NewKey extends Key {
  /** The secret. Only its hash is stored, so it cannot be shown again. */
  readonly key: string
}

interface KeyOptions extends TenantOptions {
  /** What the key is for. */
  readonly name?: string | undefined
  /** Left out, it reads only what the whole tenant may. */
  readonly principals?: readonly string[] | undefined
  readonly admin?: boolean | undefined
  readonly actsForUsers?: boolean | undefined
  readonly expiresInDays?: number | undefined
}

/** Bearer keys for the server. */
export interface Keys {
  create(options?: KeyOptions): Promise<NewKey>

  /** Newest first. */
  list(options?: TenantOptions): Promise<Key[]>

  /** Holds from the next request, on every server. Without a tenant, the key may be any tenant's. */
  revoke(id: string, options?: TenantOptions): Promise<Key>

  /** The key that a secret belongs to, unless it is revoked or has expired. */
  verify(secret: string): Promise<Key | undefined>
}

export function keysOf(workspace: Workspace): Keys {
  const { catalog } = workspace
  return {
    async create(options = {}) {
      const tenant = tenantOf(options)
      const { name, principals = [], admin, actsForUsers, expiresInDays } = checkKeyOptions(options)
      const key = `jb_${randomBytes(32).toString('hex')}`
      const now = Math.round(workspace.now())
      const row: KeyRow = {
        tenant,
        id: randomBytes(8).toString('hex'),
        secret_hash: sha256(key),
        name: name ?? null,
        principals: JSON.stringify(principalsOf(checkReader({ tenant, principals }))),
        role: admin ? 'admin' : actsForUsers ? 'delegate' : 'reader',
        created_at: now,
        expires_at: expiresInDays === undefined ? null : now + Math.ceil(expiresInDays * DAY_MS),
        revoked_at: null,
      }
      await catalog.write(tenant, async (db) => {
        await ensureTenant(db, tenant)
        await db.insertInto('api_keys').values(row).execute()
      })
      return { ...describe(row, now), key }
    },

    async list(options = {}) {
      const tenant = tenantOf(options)
      const rows = await catalog.read((db) =>
        db
          .selectFrom('api_keys')
          .selectAll()
          .where('tenant', '=', tenant)
          .orderBy('created_at', 'desc')
          .execute(),
      )
      return rows.map((row) => describe(row, workspace.now()))
    },

    async revoke(id, options = {}) {
      const tenant = namedTenantOf(options) ?? null
      const now = Math.round(workspace.now())
      const row = await catalog.write(tenant, (db) =>
        db
          .updateTable('api_keys')
          .set({ revoked_at: now })
          .where('id', '=', /^\w+$/.test(id) ? id : '')
          .$if(tenant !== null, (query) => query.where('tenant', '=', tenant))
          .returningAll()
          .executeTakeFirst(),
      )
      if (row) return describe(row as KeyRow, now)
      // The id is not repeated, since it may be the secret, given by mistake.
      throw new JeongbonError('KEY_NOT_FOUND', 'No key has that id.', {
        hint: 'Use an id that `jeongbon keys list` shows, not the secret.',
      })
    },

    async verify(secret) {
      if (typeof secret !== 'string') return undefined
      const row = await catalog.read((db) =>
        db
          .selectFrom('api_keys')
          .selectAll()
          .where('secret_hash', '=', sha256(secret))
          .executeTakeFirst(),
      )
      const key = row && describe(row, workspace.now())
      return key?.state === 'active' ? key : undefined
    },
  }
}

function describe(row: KeyRow, now: number): Key {
  const hasExpired = row.expires_at !== null && row.expires_at <= now
  return {
    id: row.id,
    tenant: row.tenant,
    name: row.name,
    principals: JSON.parse(row.principals),
    admin: row.role === 'admin',
    actsForUsers: row.role === 'delegate',
    state: row.revoked_at !== null ? 'revoked' : hasExpired ? 'expired' : 'active',
    createdAt: isoTime(row.created_at),
    expiresAt: isoTime(row.expires_at),
  }
}

function checkKeyOptions(options: KeyOptions): KeyOptions {
  const refuse = (message: string, hint: string): never => {
    throw new UsageError('OPTION_INVALID', message, { hint })
  }
  const { name, principals = [], admin = false, actsForUsers = false, expiresInDays } = options
  if (typeof admin !== 'boolean' || typeof actsForUsers !== 'boolean') {
    refuse('`admin` and `actsForUsers` are true or false.', 'Pass a boolean, or leave it out.')
  }
  if (actsForUsers && (admin || principals.length > 0)) {
    refuse('A key that acts for users has no rights of its own.', 'Create two keys.')
  }
  if (name !== undefined && !/^[^\p{Cc}\p{Cs}]{1,200}$/u.test(name)) {
    refuse('That is not a usable name for a key.', 'Use one line of up to 200 characters.')
  }
  if (expiresInDays !== undefined && !(expiresInDays > 0 && expiresInDays <= DAYS_MAX)) {
    refuse(`A key lasts more than 0 and up to ${DAYS_MAX} days.`, 'Correct it, or leave it out.')
  }
  return options
}

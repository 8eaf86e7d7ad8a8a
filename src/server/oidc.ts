import { createRemoteJWKSet, errors, type JWTPayload, type JWTVerifyGetKey, jwtVerify } from 'jose'
import { z } from 'zod'
import { checkName } from '../catalog/tenants.js'
import type { OidcSettings } from '../config/server.js'
import { checkReader, principalsOf } from '../policy/readers.js'
import { UsageError } from '../support/errors.js'
import { HttpError } from './problems.js'

const TIMEOUT_MS = 5_000
const CLOCK_TOLERANCE_SECONDS = 30

const discoverySchema = z.object({
  issuer: z.string(),
  jwks_uri: z.url(),
  authorization_endpoint: z.url({ protocol: /^https?$/ }).optional(),
  token_endpoint: z.url({ protocol: /^https?$/ }).optional(),
})

type Discovery = z.output<typeof discoverySchema>

export interface User {
  readonly subject: string
  readonly tenant: string
  readonly name: string | null
  readonly principals: readonly string[]
  readonly admin: boolean
}

/** Checks an identity provider's bearer tokens, and maps their claims to a reader. */
export class Oidc {
  #discovery: Promise<Discovery> | undefined
  #keys: JWTVerifyGetKey | undefined

  constructor(
    readonly settings: OidcSettings,
    private readonly defaultTenant: string,
  ) {}

  discover(): Promise<Discovery> {
    const { issuer } = this.settings
    const url = `${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`
    this.#discovery ??= fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) })
      .then((response) => response.json())
      .then((json) => discoverySchema.extend({ issuer: z.literal(issuer) }).parse(json))
      .catch(() => {
        this.#discovery = undefined
        throw unreachable('discovery document')
      })
    return this.#discovery
  }

  async verify(token: string): Promise<User> {
    const { issuer, audience } = this.settings
    try {
      const { payload } = await jwtVerify(token, this.#findKey, {
        issuer,
        audience,
        requiredClaims: ['exp', 'sub'],
        clockTolerance: CLOCK_TOLERANCE_SECONDS,
      })
      return this.#userOf(payload)
    } catch (error) {
      if (!(error instanceof errors.JOSEError || error instanceof UsageError)) throw error
      throw new HttpError(401, 'UNAUTHENTICATED', `The token is refused: ${error.message}`, {
        hint: "Sign in again. If that does not help, compare the token's claims with server.oidc.",
      })
    }
  }

  readonly #findKey: JWTVerifyGetKey = async (header, token) => {
    const url = this.settings.jwksUrl ?? (await this.discover()).jwks_uri
    this.#keys ??= createRemoteJWKSet(new URL(url), { timeoutDuration: TIMEOUT_MS })
    try {
      return await this.#keys(header, token)
    } catch (error) {
      const faultsOfTheToken = [
        errors.JWKSNoMatchingKey,
        errors.JWKSMultipleMatchingKeys,
        errors.JOSENotSupported,
      ]
      throw faultsOfTheToken.some((kind) => error instanceof kind) ? error : unreachable('keys')
    }
  }

  #userOf(payload: JWTPayload): User {
    const { tenant: fixed = this.defaultTenant, tenantClaim, admins } = this.settings
    const tenant = checkName('tenant', tenantClaim ? claimOf(payload, tenantClaim) : fixed)
    const stated = Object.entries(this.settings.principals).flatMap(([claim, prefix]) =>
      [claimOf(payload, claim)]
        .flat()
        .filter((value) => typeof value === 'string' && value.trim() !== '')
        .map((value) => prefix + value),
    )
    const principals = principalsOf(checkReader({ tenant, principals: stated }))
    return {
      subject: String(payload.sub),
      tenant,
      name: typeof payload.name === 'string' ? payload.name : null,
      principals,
      admin: admins.some((principal) => principals.includes(principal.normalize('NFC'))),
    }
  }
}

/** A claim by its whole name, which may be a URL, or else by a path such as `realm_access.roles`. */
function claimOf(payload: JWTPayload, name: string): unknown {
  if (Object.hasOwn(payload, name)) return payload[name]
  return name.split('.').reduce<unknown>((value, key) => Object(value)[key], payload)
}

function unreachable(what: string): HttpError {
  return new HttpError(503, 'OIDC_UNREACHABLE', `Cannot read the identity provider's ${what}.`, {
    hint: 'Try again. If it lasts, check server.oidc.issuer, which must match to the letter.',
  })
}

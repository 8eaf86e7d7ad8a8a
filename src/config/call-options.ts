import { checkName, DEFAULT_TENANT } from '../catalog/tenants.js'
import { UsageError } from '../support/errors.js'

/** What every call that acts for an operator takes. */
export interface TenantOptions {
  /** `default` unless named. */
  readonly tenant?: string | undefined
  readonly signal?: AbortSignal | undefined
}

export function tenantOf(options: TenantOptions): string {
  const { tenant = DEFAULT_TENANT } = checkOptions(options)
  return checkName('tenant', tenant)
}

/** For a call that covers every tenant unless one is named. */
export function namedTenantOf(options: TenantOptions): string | undefined {
  return checkOptions(options).tenant === undefined ? undefined : tenantOf(options)
}

/**
 * Refuses options that are not an object. Otherwise `purge(id, 'acme')` would act on the default
 * tenant, and `sync('./rules')` on every connector.
 */
export function checkOptions<Options extends object>(options: Options): Options {
  if (typeof options === 'object' && options !== null && !Array.isArray(options)) return options
  throw new UsageError('OPTION_INVALID', 'The options of this call are not an object.', {
    hint: "Name each one, as in `sync({ path: './rules', tenant: 'acme' })`.",
  })
}

import { checkName, DEFAULT_TENANT } from '../catalog/tenants.js'

/** What every call that acts for an operator takes. */
export interface TenantOptions {
  /** `default` unless named. */
  readonly tenant?: string | undefined
  readonly signal?: AbortSignal | undefined
}

export function tenantOf({ tenant = DEFAULT_TENANT }: TenantOptions): string {
  return checkName('tenant', tenant)
}

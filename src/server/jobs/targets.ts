import type { Parts } from '../route.js'
import type { Target } from './work.js'

/**
 * The connectors that a tenant may sync through the server. Those of the configuration are the
 * home tenant's: any other tenant would pull its documents in, unless an operator has done so before.
 */
export async function targetsOf(
  { jeongbon, config, homeTenant }: Parts,
  tenant: string,
): Promise<Target[]> {
  const { connectors } = await jeongbon.status({ tenant })
  const configured = new Map(Object.entries(config.connectors))
  const stored = connectors
    .filter(
      ({ name, location }) => location && (configured.get(name)?.path ?? location) === location,
    )
    .map(({ name }) => name)
  const names = new Set([...(tenant === homeTenant ? configured.keys() : []), ...stored])
  return [...names].map((name) => ({ tenant, name }))
}

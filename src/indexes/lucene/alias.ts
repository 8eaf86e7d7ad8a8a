import { statusFault } from '../remote/faults.js'
import type { IndexAddress } from '../types.js'
import { type Cluster, NO_SUCH_INDEX } from './cluster.js'

const ROUNDS_MAX = 5

/**
 * Takes the alias from its holders and gives it to this index, in one step. If two callers race,
 * neither removes the other's index and the alias ends up on both. So each reads it again, and
 * repeats until one holder is left.
 */
export async function moveAlias(
  cluster: Cluster,
  { name, alias }: IndexAddress,
  signal: AbortSignal | undefined,
): Promise<void> {
  const send = (method: 'GET' | 'POST', path: string, body?: Record<string, unknown>) =>
    cluster.send<object>({ method, path, body }, signal, NO_SUCH_INDEX)

  for (let round = 0, hasMoved = false; round < ROUNDS_MAX; round++) {
    const holders = Object.keys((await send('GET', `/${alias}/_alias`)) ?? {})
    if (holders.length === 1 && (hasMoved || holders[0] === name)) return
    const actions = [
      ...holders.filter((index) => index !== name).map((index) => ({ remove: { index, alias } })),
      { add: { index: name, alias } },
    ]
    hasMoved = (await send('POST', '/_aliases', { actions })) !== undefined
  }
  throw statusFault(cluster.endpoint, 429, `others keep moving the alias ${alias}`)
}

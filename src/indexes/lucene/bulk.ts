import { setTimeout as sleep } from 'node:timers/promises'
import { statusFault, strangerFault } from '../remote/faults.js'
import { type Cluster, type ClusterError, explain, NO_SUCH_INDEX } from './cluster.js'

/** Without a document, it deletes. */
export interface BulkAction {
  readonly id: string
  readonly document?: object
}

interface ItemResult {
  readonly status: number
  readonly error?: ClusterError
}

const BACKOFF_MS = [100, 400, 1600]

/**
 * Applies the actions and makes them searchable; resolves to false if the index does not exist.
 * A reply of 200 can hide failed items. Those turned away for load are sent again, alone.
 */
export async function sendBulk(
  cluster: Cluster,
  target: string,
  actions: readonly BulkAction[],
  signal: AbortSignal | undefined,
): Promise<boolean> {
  const failures: { action: BulkAction; status: number; error: ClusterError }[] = []
  for (let pending = actions, round = 0; pending.length > 0; round++) {
    if (round > 0) await sleep(BACKOFF_MS[round - 1], undefined, { signal })
    const results = await request(cluster, target, pending, signal)
    if (!results || results.some(({ error }) => error?.type === NO_SUCH_INDEX)) return false

    pending = pending.filter((action, at) => {
      const { status, error } = results[at] as ItemResult
      if (status === 429 && round < BACKOFF_MS.length) return true
      if (error) failures.push({ action, status, error })
      return false
    })
  }

  // One that can never succeed goes first, so that the caller does not repeat the batch for it.
  const failure = failures.find(({ status }) => status < 500 && status !== 429) ?? failures[0]
  if (!failure) return true
  const others = failures.length > 1 ? ` and ${failures.length - 1} more` : ''
  const reason = `passage ${failure.action.id}${others} failed with ${explain(failure.error)}`
  throw statusFault(cluster.endpoint, failure.status, reason)
}

async function request(
  cluster: Cluster,
  target: string,
  actions: readonly BulkAction[],
  signal: AbortSignal | undefined,
): Promise<ItemResult[] | undefined> {
  const lines = actions.flatMap(({ id, document }) =>
    document ? [{ index: { _id: id } }, document] : [{ delete: { _id: id } }],
  )
  const reply = await cluster.send<{ items?: Record<string, ItemResult>[] }>(
    {
      method: 'POST',
      path: `/${target}/_bulk`,
      querystring: { refresh: true, require_alias: true },
      bulkBody: lines.map((line) => `${JSON.stringify(line)}\n`).join(''),
    },
    signal,
    NO_SUCH_INDEX,
  )
  if (reply && reply.items?.length !== actions.length) throw strangerFault(cluster.endpoint)
  return reply?.items?.flatMap((item) => Object.values(item))
}

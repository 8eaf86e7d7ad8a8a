import type { Workspace } from '../../src/workspace/workspace.js'

/** Dependencies with which a sync queues up to 500 documents and stops, leaving all to workers. */
export function queueOnly(): [Partial<Workspace['dependencies']>, AbortSignal] {
  const stop = new AbortController()
  const crashPoint = (point: string) => (point === 'sync:observed' ? stop.abort() : undefined)
  return [{ crashPoint }, stop.signal]
}

import { estimateTokens } from '../models/remote/token-estimate.js'
import type { Activity } from './activity.js'
import type { Workspace } from './workspace.js'

type Call = Pick<Extract<Activity, { kind: 'model' }>, 'role' | 'model' | 'generation'>

/** Starts the clock on a model's work. The function that it returns records the work's end. */
export function beginModelCall(
  { dependencies }: Workspace,
  call: Call,
  inputs: readonly string[],
): (output?: string) => void {
  const started = performance.now()
  return (output = '') =>
    dependencies.record({
      kind: 'model',
      ...call,
      inputTokens: inputs.reduce((sum, text) => sum + estimateTokens(text), 0),
      outputTokens: estimateTokens(output),
      durationMs: performance.now() - started,
    })
}

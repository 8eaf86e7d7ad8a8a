import type { Workspace } from '../../workspace/workspace.js'
import type { ChatGenerator } from './generator.js'

/** Undefined unless `llm` is configured. */
export async function generatorOf(workspace: Workspace): Promise<ChatGenerator | undefined> {
  const { llm } = workspace.config
  if (!llm) return undefined
  return workspace.shared('generator', async () => {
    const { openGenerator } = await import('./generator.js')
    return { ...(await openGenerator(llm, workspace.context)), close: async () => {} }
  })
}

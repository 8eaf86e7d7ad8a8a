import type { Answer, AskOptions } from '../answers/types.js'
import type { Workspace } from '../workspace/workspace.js'

let answering: Promise<typeof import('../answers/ask.js')> | undefined

/** Loads on first use, and only once: even a repeated import would slow a cached answer. */
export async function ask(
  workspace: Workspace,
  question: string,
  options: AskOptions,
): Promise<Answer> {
  answering ??= import('../answers/ask.js')
  return (await answering).ask(workspace, question, options)
}

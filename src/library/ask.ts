import type { ScopeOptions } from '../search/scope.js'
import type { Workspace } from '../workspace/workspace.js'

export type AskOptions = ScopeOptions
export type Answer = never
export async function ask(
  workspace: Workspace,
  question: string,
  options: AskOptions,
): Promise<Answer> {
  throw new Error(String([workspace, question, options]))
}

import type { Answer, AskOptions } from '../answers/types.js'
import type { Workspace } from '../workspace/workspace.js'

export type {
  Answer,
  AnswerKind,
  AnswerPath,
  AskOptions,
  Citation,
  EvidenceScore,
  Exchange,
} from '../answers/types.js'

let answering: Promise<typeof import('../answers/ask.js')> | undefined

/** Loads on first use, so that other commands start without it. */
export async function ask(
  workspace: Workspace,
  question: string,
  options: AskOptions,
): Promise<Answer> {
  answering ??= import('../answers/ask.js')
  return (await answering).ask(workspace, question, options)
}

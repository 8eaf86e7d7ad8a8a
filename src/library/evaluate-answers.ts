import { askUncached } from '../answers/ask.js'
import {
  type AnswerReport,
  type AnswerScore,
  reportAnswers,
  scoreAnswer,
} from '../evaluation/answers.js'
import type { Degradation } from '../search/types.js'
import type { Workspace } from '../workspace/workspace.js'
import { type EvaluateOptions, type Evaluation, prepareQuestions } from './evaluate.js'

export type AnswerEvaluation = AnswerReport & Pick<Evaluation, 'tenant' | 'problems' | 'degraded'>

export async function evaluateAnswers(
  workspace: Workspace,
  path: string,
  options: Omit<EvaluateOptions, 'mode'>,
): Promise<AnswerEvaluation> {
  const { questions, reader, problems } = await prepareQuestions(workspace, path, options)
  const degraded = new Map<string, Degradation>()
  const scores: AnswerScore[] = []
  for (const question of questions) {
    const started = performance.now()
    const history = question.history?.map((earlier) => ({ question: earlier }))
    const answer = await askUncached(workspace, question.text, { ...options, reader, history })
    const done = scores.push(scoreAnswer(question, answer, performance.now() - started))
    for (const part of answer.degraded) degraded.set(part.code, part)
    const total = questions.length
    workspace.context.onProgress?.({ task: 'Answering', done, total, unit: 'questions' })
  }
  const { tenant } = reader
  return { tenant, ...reportAnswers(scores), problems, degraded: [...degraded.values()] }
}

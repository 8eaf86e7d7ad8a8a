import type { AnswerCounts } from '../../evaluation/answers.js'
import type { AnswerEvaluation } from '../../library/evaluate-answers.js'
import { counted, milliseconds, table } from '../text.js'

export function describeAnswerEvaluation(evaluation: AnswerEvaluation): string {
  const row = (name: string, counts: AnswerCounts): string[] => [
    name,
    `${counts.questions}`,
    `${counts.correctCitations} of ${counts.answered}`,
    `${counts.falseInstants}`,
    `${counts.rightlyAbstained} of ${counts.unanswerable}`,
    `${counts.wronglyAbstained}`,
    milliseconds(counts.latencyMs.p50),
  ]
  const scores = table([
    [
      'Path',
      'Questions',
      'Correct citation',
      'False instant',
      'Rightly abstained',
      'Wrongly abstained',
      'p50',
    ],
    ...Object.entries(evaluation.byPath).map(([path, counts]) => row(path, counts)),
    row('all', evaluation),
  ])
  return `${counted(evaluation.questions, 'question')} on the tenant "${evaluation.tenant}".\n\n${scores}`
}

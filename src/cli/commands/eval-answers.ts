import type { AnswerCounts } from '../../evaluation/answers.js'
import type { Share } from '../../evaluation/metrics.js'
import type { AnswerEvaluation } from '../../library/evaluate-answers.js'
import { counted, milliseconds, table } from '../text.js'

export function describeAnswerEvaluation(evaluation: AnswerEvaluation): string {
  return [
    `${counted(evaluation.questions, 'question')} on the tenant "${evaluation.tenant}". In brackets, 95% intervals.`,
    describeVerdicts(evaluation),
    describePaths(evaluation),
  ].join('\n\n')
}

export function describeShare({ count, of, mean, low, high }: Share): string {
  if (of === 0) return '–'
  const [share, least, most] = [mean, low, high].map((value) => Math.round(value * 100))
  return `${count} of ${of}, ${share}% (${least}–${most})`
}

function describeVerdicts(evaluation: AnswerEvaluation): string {
  const row = (name: string, { right, wrong, silent, helped }: AnswerCounts): string[] => [
    name,
    ...[right, wrong, silent, helped].map(describeShare),
  ]
  return table([
    [
      'Kind',
      'Right, of answerable',
      'Wrong, of given',
      'Silent, of unanswerable',
      'Right or suggested',
    ],
    ...Object.entries(evaluation.byKind).map(([kind, counts]) => row(kind, counts)),
    row('all', evaluation),
  ])
}

function describePaths(evaluation: AnswerEvaluation): string {
  const row = (name: string, counts: AnswerCounts): string[] => [
    name,
    `${counts.questions}`,
    `${counts.correctCitations} of ${counts.answered}`,
    `${counts.falseInstants}`,
    `${counts.rightlyAbstained} of ${counts.unanswerable}`,
    `${counts.wronglyAbstained}`,
    milliseconds(counts.latencyMs.p50),
  ]
  return table([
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
}

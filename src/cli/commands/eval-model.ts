import type { Command } from 'commander'
import type { AnswerCounts } from '../../evaluation/answers.js'
import type { ModelComparison, ModelEvaluation } from '../../library/evaluate-model.js'
import type { Invocation } from '../invocation.js'
import { wholeNumber, withExamples } from '../options.js'
import { counted, milliseconds, table } from '../text.js'
import { describeShare } from './eval-answers.js'

export function addEvalModel(program: Command, cli: Invocation): void {
  const command = program
    .command('eval-model')
    .description("Score your chat model on the package's invented offices, in a temporary catalog.")
    .argument('[office...]', 'factory, hospital, office-qa, public-body or start-up (default: all)')
    .option('--limit <n>', 'questions for each office (default: all, about 200)', wholeNumber)
  withExamples(command, ['eval-model', 'eval-model hospital --limit 50'])

  command.action(async (offices: string[], { limit }: { limit?: number }) => {
    const { loadConfig } = await import('../../config/load.js')
    const { evaluateModel } = await import('../../library/evaluate-model.js')
    const config = loadConfig(cli.flags.config, process.env)
    const options = { offices, limit, signal: cli.signal }
    const evaluation = await evaluateModel(config, cli.context, options)
    // A reply that fails its check is part of the score, and no fault of the run.
    cli.noteDegraded(evaluation.degraded.filter(({ code }) => code !== 'GENERATOR_UNGROUNDED'))
    await cli.print(evaluation, () => describe(evaluation))
  })
}

function describe(evaluation: ModelEvaluation): string {
  const { model, withModel, offices } = evaluation
  const row = (name: string, answerer: string, { right, wrong, silent }: AnswerCounts) => [
    name,
    answerer,
    ...[right, wrong, silent].map(describeShare),
  ]
  const rows = (name: string, one: ModelComparison) => [
    row(name, 'with', one.withModel),
    row('', 'without', one.withoutModel),
  ]
  const measures = ['Right, of answerable', 'Wrong, of given', 'Silent, of unanswerable']
  const dropped = withModel.perQuestion.filter(({ isReplyDropped }) => isReplyDropped).length
  return [
    `${counted(withModel.questions, 'question')}, with and without ${model}. In brackets, 95% intervals.`,
    table([
      ['Office', 'Model', ...measures],
      ...Object.entries(offices).flatMap(([name, one]) => rows(name, one)),
      ...(Object.keys(offices).length > 1 ? rows('all', evaluation) : []),
    ]),
    table([
      ['Kind', 'Model', ...measures],
      ...Object.entries(withModel.byKind).map(([kind, counts]) => row(kind, 'with', counts)),
    ]),
    `Replies that failed or were refused, and gave way to a quote or suggestions: ${dropped}.\nLatency with the model: p50 ${milliseconds(withModel.latencyMs.p50)}.`,
  ].join('\n\n')
}

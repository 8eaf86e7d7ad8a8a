import { type Command, Option } from 'commander'
import type { Estimate } from '../../evaluation/metrics.js'
import type { Evaluation } from '../../library/evaluate.js'
import type { Invocation } from '../invocation.js'
import { type ScopeFlags, scopeOf, withExamples, withScope } from '../options.js'
import { counted, table } from '../text.js'
import { describeAnswerEvaluation } from './eval-answers.js'
import { describeTuning } from './eval-tune.js'
import { type RankingFlags, withRanking } from './search.js'

interface Flags extends ScopeFlags, RankingFlags {
  readonly answers?: boolean
  readonly tune?: boolean
}

export function addEval(program: Command, cli: Invocation): void {
  const command = program
    .command('eval')
    .description('Score retrieval on questions whose relevant documents are known.')
    .argument('<path>', 'a BEIR folder, or a JSONL file of {_id, text, relevant}')
    .addOption(new Option('--answers', 'score answers by path instead').conflicts('mode'))
    .addOption(
      new Option('--tune', 'fit the fusion weight and when to abstain').conflicts([
        'mode',
        'answers',
      ]),
    )
  withExamples(withScope(withRanking(command)), [
    'eval questions.jsonl',
    'eval questions.jsonl --answers',
    'eval questions.jsonl --tune',
    'eval ./scifact --mode keyword --no-rerank',
  ])

  command.action(async (path: string, flags: Flags) => {
    const options = { ...(await scopeOf(cli, flags)), mode: flags.mode, rerank: flags.rerank }
    const jeongbon = await cli.open()
    const noteProblems = ({ problems }: Pick<Evaluation, 'problems'>): void => {
      for (const { message } of problems) cli.notice(message)
      cli.hasProblems = problems.length > 0
    }
    if (flags.tune) {
      const tuning = await jeongbon.tune(path, options)
      noteProblems(tuning)
      return cli.print(tuning, () => describeTuning(tuning))
    }
    const evaluation = await (flags.answers ? jeongbon.answers : jeongbon).evaluate(path, options)
    noteProblems(evaluation)
    cli.noteDegraded(evaluation.degraded)
    await cli.print(evaluation, () =>
      'byPath' in evaluation ? describeAnswerEvaluation(evaluation) : describe(evaluation),
    )
  })
}

export function estimateRow(name: string, { mean, low, high }: Estimate): string[] {
  return [name, mean.toFixed(3), `${low.toFixed(3)} to ${high.toFixed(3)}`]
}

function describe({
  questions,
  unanswerable,
  tenant,
  ndcg10,
  recall,
  mrr,
  latencyMs,
}: Evaluation): string {
  const skipped = unanswerable > 0 ? `; ${unanswerable} more have no relevant document` : ''
  const scores = table([
    ['', 'Mean', '95% interval'],
    estimateRow('nDCG@10', ndcg10),
    ...Object.entries(recall).map(([depth, estimate]) => estimateRow(`Recall@${depth}`, estimate)),
    estimateRow('MRR', mrr),
  ])
  const latency = `Latency: p50 ${latencyMs.p50.toFixed(1)} ms, p95 ${latencyMs.p95.toFixed(1)} ms`
  return [
    `${counted(questions, 'question')} on the tenant "${tenant}"${skipped}.`,
    scores,
    latency,
  ].join('\n\n')
}

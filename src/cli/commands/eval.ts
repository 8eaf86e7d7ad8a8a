import { type Command, Option } from 'commander'
import type { Estimate } from '../../evaluation/metrics.js'
import type { Evaluation } from '../../library/evaluate.js'
import type { Invocation } from '../invocation.js'
import {
  type RankingFlags,
  readOptionsOf,
  type ScopeFlags,
  withExamples,
  withRanking,
  withReadFlags,
} from '../options.js'
import { counted, milliseconds, table } from '../text.js'
import { describeAnswerEvaluation } from './eval-answers.js'
import { describeTuning } from './eval-tune.js'

interface Flags extends ScopeFlags, RankingFlags {
  readonly answers?: boolean
  readonly tune?: boolean
}

export function addEval(program: Command, cli: Invocation): void {
  const command = program
    .command('eval')
    .description('Score retrieval on questions whose relevant documents are known.')
    .argument('<path>', 'a BEIR folder, or a JSONL file of {_id, text, relevant}')
    .addOption(new Option('--answers', 'score the text of answers instead').conflicts('mode'))
    .addOption(
      new Option('--tune', 'fit the fusion weight and when to abstain').conflicts([
        'mode',
        'answers',
      ]),
    )
  withExamples(withReadFlags(withRanking(command)), [
    'eval questions.jsonl',
    'eval questions.jsonl --answers',
    'eval questions.jsonl --tune',
    'eval ./scifact --mode keyword --no-rerank',
  ])

  command.action(async (path: string, flags: Flags) => {
    const options = { ...(await readOptionsOf(cli, flags)), mode: flags.mode, rerank: flags.rerank }
    const jeongbon = await cli.open({ create: true })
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

function estimateRow(name: string, { mean, low, high }: Estimate): string[] {
  return [name, mean.toFixed(3), `${low.toFixed(3)} to ${high.toFixed(3)}`]
}

function describe(evaluation: Evaluation): string {
  const { questions, unanswerable, tenant, ndcg10, recall, mrr, latencyMs } = evaluation
  const skipped = unanswerable > 0 ? `; ${unanswerable} more have no relevant document` : ''
  const scores = table([
    ['', 'Mean', '95% interval'],
    estimateRow('nDCG@10', ndcg10),
    ...Object.entries(recall).map(([depth, estimate]) => estimateRow(`Recall@${depth}`, estimate)),
    estimateRow('MRR', mrr),
  ])
  const latency = `Latency: p50 ${milliseconds(latencyMs.p50)}, p95 ${milliseconds(latencyMs.p95)}`
  return [
    `${counted(questions, 'question')} on the tenant "${tenant}"${skipped}.`,
    scores,
    latency,
  ].join('\n\n')
}

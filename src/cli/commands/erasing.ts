import { type Command, Option } from 'commander'
import type { PurgeReport } from '../../admin/erase/purge.js'
import type { GcReport } from '../../admin/retention/gc.js'
import { shortId } from '../../identity/ids.js'
import type { Invocation } from '../invocation.js'
import { type ConnectorFlags, documentCommand, withConnector, withExamples } from '../options.js'
import { coded, counted, minuteOf, table } from '../text.js'

const HOLDERS = { served: '', history: 'the history of ', deleted: 'the deleted ' } as const

export function addErasingCommands(program: Command, cli: Invocation): void {
  const hold = documentCommand(program, 'hold', "Keep a document's history from purge and gc.")
    .option('--reason <text>', 'why, such as a case number')
    .addOption(new Option('--release', 'lift the hold').conflicts('reason'))
  withExamples(hold, ['hold 취업규칙.md --reason "2026가합1234"', 'hold 취업규칙.md --release'])
  hold.action(
    async (id: string, flags: ConnectorFlags & { reason?: string; release?: boolean }) => {
      const { documents } = await cli.open()
      const options = { ...cli.operator, connector: flags.connector }
      const summary = await (flags.release
        ? documents.releaseHold(id, options)
        : documents.hold(id, flags.reason ?? '', options))
      await cli.print(summary, () => `${id} is ${summary.hold ? 'now' : 'not'} under a legal hold.`)
    },
  )

  const purge = withConnector(program.command('purge'))
    .description('Erase documents, with their history and answers, from every store for good.')
    .argument('<document...>', 'their ids')
  withExamples(purge, ['purge 인사/징계.md']).action(
    async (ids: string[], flags: ConnectorFlags) => {
      const { documents } = await cli.open()
      const report = await documents.purge(ids, { ...cli.operator, ...flags })
      cli.hasProblems = !report.isVerified
      await cli.print(report, () => describePurge(report))
    },
  )

  const gc = program
    .command('gc')
    .description('Remove what retention no longer keeps, and what nothing uses.')
    .option('--dry-run', 'count what has expired, and remove nothing')
    .addOption(new Option('--compact', 'also give the freed space back').conflicts('dryRun'))
  withExamples(gc, ['gc --dry-run', 'gc --compact'])
  gc.action(async (flags: { dryRun?: boolean; compact?: boolean }) => {
    const { maintenance } = await cli.open()
    const report = await maintenance.gc({ ...cli.operator, ...flags })
    cli.hasProblems = report.failures.length > 0
    await cli.print(report, () => describeGc(report))
  })
}

function describePurge(report: PurgeReport): string {
  const { documents, stillInSource, alsoIn, stores, isVerified, recheckAt } = report
  return [
    documents.length > 0 ? `Erased ${documents.join(', ')}.` : 'Went on with an earlier purge.',
    table(
      stores.map(({ store, generation, failure }) => [
        `  ${store}${generation ? ` ${shortId(generation)}` : ''}`,
        failure ? coded(failure) : 'verified',
      ]),
    ),
    ...(isVerified
      ? []
      : ['Nothing of it is served, but the purge is not finished: run it again.']),
    ...(recheckAt
      ? [`A worker may yet write to an index: run gc after ${minuteOf(recheckAt)}.`]
      : []),
    ...alsoIn.map(
      ({ document, connector, where }) =>
        `Some of the text is still in ${HOLDERS[where]}${document} (${connector}). Purge that too if it must go.`,
    ),
    ...stillInSource.map(
      (id) => `Remove ${id} from its source too, or the next sync adds it again.`,
    ),
  ].join('\n')
}

function describeGc(report: GcReport): string {
  const expired = `${counted(report.documents, 'deleted document')} and ${counted(report.revisions, 'revision')}`
  if (report.dryRun) return `Retention would remove ${expired}. Nothing was changed.`
  return [
    `Removed ${expired} past retention; ${counted(report.passages, 'unused passage')} and ${counted(report.vectors, 'unused vector')}.`,
    ...report.failures.map((failure) => `A purge is unfinished: ${coded(failure)}`),
  ].join('\n')
}

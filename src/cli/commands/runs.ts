import type { Command } from 'commander'
import type { RunList, RunListOptions } from '../../admin/runs.js'
import { shortId } from '../../identity/ids.js'
import type { Invocation } from '../invocation.js'
import { type ConnectorFlags, withConnector, withExamples, withLimit } from '../options.js'
import { coded, counted, describeFailures, minuteOf, oneLine, table } from '../text.js'

export function addRuns(program: Command, cli: Invocation): void {
  const runs = program.command('runs').description('List unfinished work, and retry it.')
  withExamples(runs, ['runs', 'runs retry', 'runs retry 취업규칙.md'])

  withLimit(withConnector(runs.command('list', { isDefault: true })))
    .description('List the runs that have failed, are under way or wait.')
    .argument('[document]', "only this document's")
    .action(async (document: string | undefined, flags: RunListOptions) => {
      const { maintenance } = await cli.open()
      const list = await maintenance.runs({ ...cli.operator, ...flags, document })
      await cli.print(list, () => describe(list))
    })

  withConnector(runs.command('retry'))
    .description('Try failed runs again now, and finish those that were left half done.')
    .argument('[document]', "only this document's")
    .action(async (document: string | undefined, flags: ConnectorFlags) => {
      const { maintenance } = await cli.open()
      const report = await maintenance.retry({ ...cli.operator, ...flags, document })
      cli.hasProblems = report.failures.length > 0
      const done = `Retried ${counted(report.retried, 'run')}, and embedded ${counted(report.embedded, 'text')}.`
      await cli.print(report, () => [done, ...describeFailures(report.failures)].join('\n'))
    })
}

function describe({ runs, total }: RunList): string {
  if (total === 0) return 'No run is unfinished.'
  const rows = runs.map((run) => [
    run.document,
    run.generation ? shortId(run.generation) : '–',
    run.state,
    run.stage,
    String(run.attempts),
    oneLine(noteOn(run)),
  ])
  const listed = table([['Document', 'Generation', 'State', 'Reached', 'Attempts', ''], ...rows])
  return runs.length < total ? `${listed}\n\nThese are ${runs.length} of ${total}.` : listed
}

function noteOn({ lease, failure, notBefore }: RunList['runs'][number]): string {
  if (lease) {
    return `${lease.isAbandoned ? 'left' : 'held'} by process ${lease.pid} on ${lease.host}`
  }
  const next = notBefore ? `Again after ${minuteOf(notBefore)}.` : 'Final.'
  if (failure) return `${next} ${coded(failure)}`
  return notBefore ? next : ''
}

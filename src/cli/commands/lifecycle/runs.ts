import type { Command } from 'commander'
import { shortId } from '../../../identity/ids.js'
import type { Run, RunList } from '../../../library/maintenance.js'
import type { Invocation } from '../../invocation.js'
import { wholeNumber, withExamples } from '../../options.js'
import { counted, oneLine, table } from '../../text.js'
import { describeFailures } from '../sync.js'
import { minuteOf, type NameFlags, optionsOf, withConnector } from './naming.js'

export function addRuns(program: Command, cli: Invocation): void {
  const runs = program.command('runs').description('List unfinished work, and retry it.')
  withExamples(runs, ['runs', 'runs retry', 'runs retry 취업규칙.md'])

  withConnector(runs.command('list', { isDefault: true }))
    .description('List the runs that have failed, are under way or wait.')
    .option('--document <id>', "only this document's")
    .option('--limit <n>', 'how many (default: 100)', wholeNumber)
    .option('--offset <n>', 'how many to pass over', wholeNumber)
    .action(async (flags: NameFlags & { document?: string; limit?: number; offset?: number }) => {
      const { maintenance } = await cli.open({ create: false })
      const list = await maintenance.runs({ ...flags, ...optionsOf(cli, flags) })
      await cli.print(list, () => describe(list))
    })

  withConnector(runs.command('retry'))
    .description('Try failed runs again now, and finish those that were left half done.')
    .argument('[document]', "only this document's")
    .action(async (document: string | undefined, flags: NameFlags) => {
      const { maintenance } = await cli.open({ create: false })
      const report = await maintenance.retry({ ...optionsOf(cli, flags), document })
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

function noteOn({ lease, failure, notBefore }: Run): string {
  if (lease)
    return `${lease.isAbandoned ? 'left' : 'held'} by process ${lease.pid} on ${lease.host}`
  const next = notBefore ? `Again after ${minuteOf(notBefore)}.` : 'Final.'
  if (failure) return `${next} ${failure.message} [${failure.code}]`
  return notBefore ? next : ''
}

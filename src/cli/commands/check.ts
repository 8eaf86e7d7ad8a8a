import type { Command } from 'commander'
import type { CheckReport } from '../../admin/check/check.js'
import type { Problem } from '../../admin/check/findings.js'
import type { Invocation } from '../invocation.js'
import { withExamples } from '../options.js'
import { coded, counted, describeFailures, oneLine } from '../text.js'

export function addCheck(program: Command, cli: Invocation): void {
  const command = program
    .command('check')
    .description('Compare the catalog, chunks, vectors and indexes.')
    .option('--repair', 'mend what is safe to, after saying what that is')
  withExamples(command, ['check', 'check --repair'])
  command.action(async ({ repair }: { repair?: boolean }) => {
    const { maintenance } = await cli.open()
    const onPlan = (plan: readonly Problem[]): void =>
      cli.notice(['Repairing:', ...plan.map(describeProblem)].join('\n'))
    const report = await maintenance.check({ ...cli.operator, repair, onPlan })
    cli.hasProblems = report.problems.length > 0
    await cli.print(report, () => describe(report, repair))
  })
}

function describeProblem({ documents, repair, ...fault }: Problem): string {
  return [
    coded(fault),
    ...(documents.length > 0 ? [oneLine(`Such as: ${documents.join(', ')}`)] : []),
    ...(repair ? [`Repair: ${repair}`] : []),
  ].join('\n  ')
}

function describe(report: CheckReport, hasRepaired: boolean | undefined): string {
  const { documents, problems, repaired, embedded, failures } = report
  const mended = `Repaired ${counted(repaired.length, 'problem')}, and embedded ${counted(embedded, 'text')}.`
  const isMendable = problems.some(({ repair }) => repair)
  const advice = hasRepaired ? describeFailures(failures) : ['Run `jeongbon check --repair`.']
  return [
    ...(repaired.length > 0 ? [mended] : []),
    `Checked ${counted(documents, 'document')}: ${problems.length > 0 ? counted(problems.length, 'problem') : 'no problems'}.`,
    ...problems.map(describeProblem),
    ...(isMendable ? advice : []),
  ].join('\n')
}

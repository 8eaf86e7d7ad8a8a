import { type Command, Option } from 'commander'
import type { Audit, AuditOptions } from '../../admin/audit/audit.js'
import type { EditionList } from '../../admin/documents/editions.js'
import { groupBy } from '../../support/collections.js'
import type { Invocation } from '../invocation.js'
import { type ConnectorFlags, documentCommand, wholeNumber, withExamples } from '../options.js'
import { counted, indent, minuteOf, oneLine, table } from '../text.js'

interface AuditFlags extends AuditOptions, ConnectorFlags {
  readonly csv?: boolean
}

export function addEditionCommands(program: Command, cli: Invocation): void {
  const editions = program
    .command('editions')
    .description('List the superseded documents, and likely editions that still both answer.')
  withExamples(editions, ['editions']).action(async () => {
    const list = await (await cli.open()).editions.list(cli.operator)
    await cli.print(list, () => describeEditions(list))
  })

  const audit = documentCommand(
    program,
    'audit',
    'List the logged answers that cited wording which has since changed.',
  )
    .option('--revision <id>', 'only what this amendment changes, even before it is in force')
    .option('--since <date>', 'only answers given on this day or later')
    .option('--limit <n>', 'how many, newest first (default and most: 100000)', wholeNumber)
    .addOption(new Option('--csv', 'print CSV for a spreadsheet').conflicts('json'))
  withExamples(audit, ['audit 취업규칙.md', 'audit 취업규칙.md --revision 3fa1c2 --csv > told.csv'])
  audit.action(async (id: string, { csv, ...flags }: AuditFlags) => {
    const { editions } = await cli.open()
    const found = await editions.audit(id, { ...cli.operator, ...flags })
    if (found.isCut) cli.notice('Older answers were left out, as there are more than the limit.')
    if (!csv) return cli.print(found, () => describeAudit(found))
    const { auditCsv } = await import('../../admin/audit/csv.js')
    return cli.write(auditCsv(found.entries))
  })
}

function describeEditions({ superseded, likely }: EditionList): string {
  const lines = [
    ...superseded.map(({ earlier, later, from }) => `${later} supersedes ${earlier} from ${from}.`),
    ...likely.map(
      ({ earlier, later, shared }) =>
        `${later} and ${earlier} both answer, and share ${Math.round(100 * shared)}% of their text.`,
    ),
  ]
  if (likely.length > 0) lines.push('To retire one, name it in `supersedes` of the later edition.')
  return lines.join('\n') || 'No document is superseded, and none looks like an edition of another.'
}

function describeAudit({ document, entries }: Audit): string {
  const changes = groupBy(
    entries,
    (entry) => `${entry.changedOn}${entry.document}\0${entry.oldText}`,
  )
  const sections = [...changes.values()].flatMap((group) =>
    group
      .slice(0, 1)
      .map(({ document, clause, changedOn, oldText, newText }) =>
        [
          `${`${document} ${clause}`.trim()}, changed on ${changedOn}: ${counted(group.length, 'answer')}`,
          `  Was:\n${indent(oldText, 4)}`,
          newText === null ? '  Removed.' : `  Now:\n${indent(newText, 4)}`,
          indent(
            table(
              group.map((one) => [minuteOf(one.askedAt), one.asker ?? '–', oneLine(one.question)]),
            ),
            2,
          ),
        ].join('\n'),
      ),
  )
  return sections.join('\n\n') || `No logged answer cited wording of ${document} that has changed.`
}

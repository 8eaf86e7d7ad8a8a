import { type Command, Option } from 'commander'
import type { Audit, EditionList } from '../../library/editions.js'
import { groupBy } from '../../support/collections.js'
import type { Invocation } from '../invocation.js'
import { wholeNumber, withExamples } from '../options.js'
import { counted, indent, oneLine, table } from '../text.js'

interface AuditFlags {
  readonly name?: string
  readonly revision?: string
  readonly since?: string
  readonly limit?: number
  readonly csv?: boolean
}

export function addEditionCommands(program: Command, cli: Invocation): void {
  const editions = program
    .command('editions')
    .description('List the superseded documents, and likely editions that still both answer.')
  withExamples(editions, ['editions']).action(async () => {
    const list = await (await cli.open({ create: false })).editions.list(cli.operator)
    await cli.print(list, () => describeEditions(list))
  })

  const audit = program
    .command('audit')
    .description('List the logged answers that cited wording which has since changed.')
    .argument('<document>', "the document's id")
    .option('--name <connector>', 'the connector, where two have a document of this id')
    .option('--revision <id>', 'only what this amendment changes, even before it is in force')
    .option('--since <date>', 'only answers given on this day or later')
    .option('--limit <n>', 'how many, newest first (default and most: 100000)', wholeNumber)
    .addOption(new Option('--csv', 'print CSV for a spreadsheet').conflicts('json'))
  withExamples(audit, ['audit 취업규칙.md', 'audit 취업규칙.md --revision 3fa1c2 --csv > told.csv'])
  audit.action(async (id: string, { name, csv, ...flags }: AuditFlags) => {
    const { editions } = await cli.open({ create: false })
    const found = await editions.audit(id, { ...cli.operator, ...flags, connector: name })
    if (found.isCut) cli.notice('Older answers were left out, as there are more than the limit.')
    if (csv) return cli.write(await editions.toCsv(found))
    return cli.print(found, () => describeAudit(found))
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
            table(group.map((one) => [one.askedAt, one.asker ?? '–', oneLine(one.question)])),
            2,
          ),
        ].join('\n'),
      ),
  )
  return sections.join('\n\n') || `No logged answer cited wording of ${document} that has changed.`
}

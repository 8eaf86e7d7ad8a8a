import type { Command } from 'commander'
import type { RestoreReport } from '../../admin/backup/restore.js'
import type { Invocation } from '../invocation.js'
import { withExamples } from '../options.js'
import { counted, describeFailures } from '../text.js'

const REPLACE = 'replace what the catalog holds, of every tenant; what it has withdrawn stays so'

export function addBackupCommands(program: Command, cli: Invocation): void {
  const { signal } = cli
  const show = (report: RestoreReport, advice: string): Promise<void> => {
    const { documents, tenants, embedded, failures } = report
    cli.hasProblems = failures.length > 0
    const done = `Copied ${counted(documents, 'document')} of ${counted(tenants.length, 'tenant')}, filled the indexes, and embedded ${counted(embedded, 'text')}.`
    return cli.print(report, () =>
      [done, ...describeKept(report), ...describeFailures(failures), advice].join('\n'),
    )
  }

  const backup = program
    .command('backup')
    .description('Write the whole catalog, of every tenant, to one file. Serving goes on.')
    .argument('<file>', 'a new file')
  withExamples(backup, ['backup backups/2026-03-01.sqlite']).action(async (file: string) => {
    const { maintenance } = await cli.open()
    const report = await maintenance.backup(file, { signal })
    const { documents, tenants, bytes } = report
    const contents = `${counted(documents, 'document')} of ${counted(tenants, 'tenant')}`
    await cli.print(report, () => `Wrote ${contents} to ${file} (${(bytes / 1e6).toFixed(1)} MB).`)
  })

  const restore = program
    .command('restore')
    .description('Fill the catalog and its indexes from a backup, with no embedding.')
    .argument('<file>', 'what `backup` wrote')
    .option('--replace', REPLACE)
  withExamples(restore, ['restore backups/2026-03-01.sqlite --data restored'])
  restore.action(async (file: string, { replace }: { replace?: boolean }) => {
    const { maintenance } = await cli.open({ create: true })
    await show(
      await maintenance.restore(file, { replace, signal }),
      replace
        ? 'The text is as it was then. Before serving, sync, and repeat any upload since.'
        : 'Text, readers and keys are as they were then. Before serving, sync, and repeat any upload, deletion, purge or key revocation since.',
    )
  })

  const copy = program
    .command('copy-catalog')
    .description("Copy the data folder's catalog to the configured PostgreSQL, with no embedding.")
    .option('--replace', REPLACE)
  withExamples(copy, ['copy-catalog']).action(async ({ replace }: { replace?: boolean }) => {
    const { maintenance } = await cli.open({ create: true })
    await show(
      await maintenance.copyCatalog({ replace, signal }),
      'The embedded catalog is unchanged, and no longer used. Delete it once all is well.',
    )
  })
}

function describeKept({ kept }: RestoreReport): string[] {
  const counts = [
    [kept.narrowed, 'narrowed document'],
    [kept.deleted, 'deletion'],
    [kept.purged, 'purge'],
    [kept.held, 'legal hold'],
    [kept.revokedKeys, 'revoked key'],
    [kept.retiredAnswers, 'retired answer'],
  ] as const
  const parts = counts.filter(([count]) => count > 0).map(([count, noun]) => counted(count, noun))
  return parts.length > 0 ? [`Kept from the catalog that it replaced: ${parts.join(', ')}.`] : []
}

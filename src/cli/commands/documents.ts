import { type Command, Option } from 'commander'
import type { History } from '../../admin/documents/history.js'
import type { DocumentPage, DocumentSummary, ListOptions } from '../../admin/documents/list.js'
import type { RollbackReport } from '../../admin/documents/rollback.js'
import { shortId } from '../../identity/ids.js'
import type { Invocation } from '../invocation.js'
import {
  type ConnectorFlags,
  documentCommand,
  withConnector,
  withExamples,
  withPages,
} from '../options.js'
import { coded, counted, minuteOf, oneLine, table } from '../text.js'

const STATES = ['active', 'pending', 'failed', 'superseded', 'deleted', 'pinned', 'held', 'all']

export function addDocumentCommands(program: Command, cli: Invocation): void {
  const list = withPages(withConnector(program.command('documents')))
    .description('List documents with their state and readers.')
    .argument('[text]', 'part of an id or a title')
    .addOption(new Option('--state <state>', 'default: all but the deleted').choices(STATES))
  withExamples(list, ['documents', 'documents 휴가', 'documents --state deleted'])
  list.action(async (text: string | undefined, flags: ListOptions) => {
    const { documents } = await cli.open()
    const page = await documents.list({ ...cli.operator, ...flags, text })
    await cli.print(page, () => describePage(page))
  })

  const history = documentCommand(program, 'history', "Show a document's revisions and tombstones.")
  withExamples(history, ['history 취업규칙.md']).action(
    async (id: string, flags: ConnectorFlags) => {
      const { documents } = await cli.open()
      const found = await documents.history(id, { ...cli.operator, ...flags })
      await cli.print(found, () => describeHistory(found))
    },
  )

  const rollback = documentCommand(
    program,
    'rollback',
    "Serve an earlier revision, until the source's content changes.",
  )
    .option('--to <revision>', 'its id (default: the one before)')
    .addOption(new Option('--release', "serve the source's content again").conflicts('to'))
  withExamples(rollback, ['rollback 취업규칙.md', 'rollback 취업규칙.md --to 3fa1c2'])
  rollback.action(
    async (
      id: string,
      { release, ...flags }: ConnectorFlags & { to?: string; release?: boolean },
    ) => {
      const { documents } = await cli.open()
      const options = { ...cli.operator, ...flags }
      const report = await documents[release ? 'releaseRollback' : 'rollback'](id, options)
      cli.hasProblems = report.state === 'failed'
      await cli.print(report, () => describeRollback(report))
    },
  )
}

function stateOf({ state, isPinned, hold }: DocumentSummary): string {
  return [state, ...(isPinned ? ['pinned'] : []), ...(hold ? ['held'] : [])].join(', ')
}

function readersOf({ readers }: DocumentSummary): string {
  if (readers.some((list) => list.length === 0)) return 'nobody'
  return readers.map((list) => list.join(' or ')).join('; and ') || 'everyone'
}

function describePage({ documents, next }: DocumentPage): string {
  if (documents.length === 0) return 'No document matches.'
  const rows = documents.map((row) =>
    [row.document, row.connector, stateOf(row), minuteOf(row.changedAt), readersOf(row)].map(
      oneLine,
    ),
  )
  const listed = table([['Document', 'Connector', 'State', 'Changed', 'Readers'], ...rows])
  return next ? `${listed}\n\nFor more, add --cursor ${next}` : listed
}

function describeHistory(history: History): string {
  const { document, hold, failure, revisions, events, tombstones, completeFrom } = history
  const notes = [
    `${document}: ${stateOf(history)}. Readers: ${readersOf(history)}.`,
    ...(hold ? [`Legal hold: ${hold}`] : []),
    ...(failure ? [`Failed: ${coded(failure)}`] : []),
    ...(completeFrom
      ? [`Retention may have removed history before ${minuteOf(completeFrom)}.`]
      : []),
  ]
  return [
    notes.join('\n'),
    table([
      ['Revision', 'State', 'Stored', 'Characters', 'Title'],
      ...revisions.map(({ id, state, createdAt, characters, title }) => [
        shortId(id),
        state,
        minuteOf(createdAt),
        String(characters),
        oneLine(title),
      ]),
    ]),
    table([
      ['When', 'Event', 'Revision', 'In force from', 'As'],
      ...events.map((event) => [
        minuteOf(event.at),
        event.kind,
        shortId(event.revisionId),
        event.effectiveDay ?? '–',
        event.document,
      ]),
    ]),
    ...tombstones.map(({ document, deletedAt, cause, movedTo, stores }) => {
      const states = stores.map(({ store, state }) => `${store} ${state}`).join(', ')
      const reason = movedTo ? `moved to ${movedTo}` : cause
      return `Tombstone of ${document}, ${minuteOf(deletedAt)}: ${reason}. Stores: ${states}.`
    }),
  ].join('\n\n')
}

function describeRollback(report: RollbackReport): string {
  const { document, revisionId, isPinned, failure, embedded } = report
  const serves = revisionId ? `serves revision ${shortId(revisionId)}` : 'is not served'
  if (failure) return `${document} still ${serves}. ${coded(failure)}`
  const next = isPinned
    ? "Syncs leave it so until the source's content changes, or you run this with --release."
    : 'That is what its source says.'
  return `${document} ${serves}; embedded ${counted(embedded, 'text')}. ${next}`
}

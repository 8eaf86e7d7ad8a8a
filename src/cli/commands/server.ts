import { once } from 'node:events'
import { type Command, InvalidArgumentError } from 'commander'
import type { Key } from '../../library/keys.js'
import type { Invocation } from '../invocation.js'
import { repeatable, wholeNumber, withExamples } from '../options.js'
import { table } from '../text.js'

/** Longer than the server waits for its requests. */
const STOP_GRACE_MS = 28_000
const WEEK_MINUTES = 10_080

interface ServeFlags {
  readonly host: string
  readonly port: number
  readonly watch?: boolean
  readonly checkEvery?: number
  readonly repair?: boolean
}

interface KeyFlags {
  readonly as?: readonly string[]
  readonly admin?: boolean
  readonly actForUsers?: boolean
  readonly name?: string
  readonly expiresIn?: number
}

export function addServerCommands(program: Command, cli: Invocation): void {
  addServe(program, cli)
  addKeys(program, cli)
  addMcp(program, cli)
}

function minutes(value: string): number {
  const count = wholeNumber(value)
  if (count >= 1 && count <= WEEK_MINUTES) return count
  throw new InvalidArgumentError(`Expected 1 to ${WEEK_MINUTES} minutes.`)
}

function addServe(program: Command, cli: Invocation): void {
  const command = program
    .command('serve')
    .description('Serve the console, the HTTP API, chat completions and MCP.')
    .option('--host <host>', 'the address to listen on', '127.0.0.1')
    .option('--port <n>', 'the port; 0 takes a free one', wholeNumber, 8750)
    .option('--watch', 'keep the connectors synced')
    .option('--check-every <minutes>', 'run check on a schedule', minutes)
    .option('--repair', 'have the scheduled check repair what it finds')
  withExamples(command, ['serve', 'serve --host 0.0.0.0 --watch --check-every 360 --repair'])

  command.action(async ({ checkEvery, ...flags }: ServeFlags) => {
    if (flags.repair && !checkEvery) command.error('error: --repair needs --check-every')
    const { startServer } = await import('../../server/server.js')
    const { data, config, tenant } = cli.flags
    cli.stopGraceMs = STOP_GRACE_MS
    const server = await startServer({
      ...flags,
      checkEveryMinutes: checkEvery,
      data,
      config,
      tenant,
    })
    const { url } = server
    await cli.print({ url }, () => `Jeongbon is listening on ${url}`)
    if (!server.hasCredentials) {
      cli.notice(
        'There is no key yet. Run `jeongbon keys create --admin` with the same --data and --config; the server need not restart.',
      )
    }
    if (!cli.signal.aborted) await once(cli.signal, 'abort')
    await server.close()
  })
}

function addKeys(program: Command, cli: Invocation): void {
  const keys = program.command('keys').description("Create, list and revoke the server's keys.")
  withExamples(keys, ['keys create --admin', 'keys list', 'keys revoke 3f9c2a7b51e04d86'])

  const create = keys
    .command('create')
    .description('Create a key. Its secret is shown only once.')
    .option('--as <principal>', 'read as this principal (repeatable)', repeatable)
    .option('--admin', 'may see and change all of the tenant, and read its reports')
    .option('--act-for-users', 'for a trusted back end, which names the reader of each request')
    .option('--name <text>', 'what the key is for')
    .option('--expires-in <days>', 'how long it lasts (default: until it is revoked)', wholeNumber)
  withExamples(create, [
    'keys create --admin',
    'keys create --as kim --as hr --expires-in 90',
    'keys create --act-for-users --name intranet',
  ]).action(async ({ as, admin, actForUsers, name, expiresIn }: KeyFlags) => {
    const options = { principals: as, admin, actsForUsers: actForUsers, expiresInDays: expiresIn }
    const key = await (await cli.open()).keys.create({ ...cli.operator, ...options, name })
    await cli.print(key, () => `Key ${key.id} (${rightsOf(key)}), shown only now:\n${key.key}`)
  })

  const list = keys.command('list').description("List the tenant's keys.")
  withExamples(list, ['keys list --tenant acme']).action(async () => {
    const found = await (await cli.open({ create: false })).keys.list(cli.operator)
    const rows = found.map((key) => {
      return [key.id, key.state, key.expiresAt?.slice(0, 10) ?? '–', key.name ?? '', rightsOf(key)]
    })
    await cli.print({ keys: found }, () =>
      rows.length > 0
        ? table([['Id', 'State', 'Expires', 'Name', 'Rights'], ...rows])
        : 'This tenant has no key. Run `jeongbon keys create`.',
    )
  })

  const revoke = keys
    .command('revoke')
    .description('Revoke a key, from the next request.')
    .argument('<id>', "the key's id")
  withExamples(revoke, ['keys revoke 3f9c2a7b51e04d86']).action(async (id: string) => {
    const isNamed = program.getOptionValueSource('tenant') === 'cli'
    const key = await (await cli.open({ create: false })).keys.revoke(
      id,
      isNamed ? cli.operator : {},
    )
    await cli.print(key, () => `Revoked ${key.id} of the tenant "${key.tenant}".`)
  })
}

function rightsOf({ admin, actsForUsers, principals }: Key): string {
  if (actsForUsers) return 'acts for users'
  const reads = principals.length > 0 ? `as ${principals.join(', ')}` : 'what the whole tenant may'
  return `${admin ? 'admin; ' : ''}reads ${reads}`
}

function addMcp(program: Command, cli: Invocation): void {
  const command = program
    .command('mcp')
    .description('Serve MCP on standard input and output, as one reader.')
    .option(
      '--as <principal>',
      'read as this principal (repeatable; default: only what the whole tenant may)',
      repeatable,
    )
  withExamples(command, ['mcp --data /srv/jeongbon --as kim --as hr'])

  command.action(async ({ as = [] }: { as?: readonly string[] }) => {
    const { checkReader } = await import('../../policy/readers.js')
    const { serveStdio } = await import('../../mcp/stdio.js')
    const reader = checkReader(cli.reader(as))
    await serveStdio(await cli.open(), reader, cli.signal)
  })
}

import type { Command } from 'commander'
import type { Key } from '../../admin/keys.js'
import type { Invocation } from '../invocation.js'
import { repeatable, wholeNumber, withExamples } from '../options.js'
import { table } from '../text.js'

interface KeyFlags {
  readonly as?: readonly string[]
  readonly admin?: boolean
  readonly actForUsers?: boolean
  readonly name?: string
  readonly expiresIn?: number
}

export function addKeys(program: Command, cli: Invocation): void {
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
    const key = await (await cli.open({ create: true })).keys.create({
      ...cli.operator,
      ...options,
      name,
    })
    await cli.print(key, () => `Key ${key.id} (${rightsOf(key)}), shown only now:\n${key.key}`)
  })

  const list = keys.command('list').description("List the tenant's keys.")
  withExamples(list, ['keys list --tenant acme']).action(async () => {
    const found = await (await cli.open()).keys.list(cli.operator)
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
    const key = await (await cli.open()).keys.revoke(id, { tenant: cli.namedTenant })
    await cli.print(key, () => `Revoked ${key.id} of the tenant "${key.tenant}".`)
  })
}

function rightsOf({ admin, actsForUsers, principals }: Key): string {
  if (actsForUsers) return 'acts for users'
  const reads = principals.length > 0 ? `as ${principals.join(', ')}` : 'what the whole tenant may'
  return `${admin ? 'admin; ' : ''}reads ${reads}`
}

import { type Command, InvalidArgumentError, Option } from 'commander'
import type { ReadOptions } from '../documents/read-context.js'
import type { SearchMode } from '../search/types.js'
import type { Invocation } from './invocation.js'

export function withExamples(command: Command, examples: readonly string[]): Command {
  const lines = examples.map((example) => `  jeongbon ${example}`)
  return command.addHelpText('after', `\nExamples:\n${lines.join('\n')}`)
}

export function wholeNumber(value: string): number {
  if (/^\d{1,15}$/.test(value.trim())) return Number(value)
  throw new InvalidArgumentError('Expected a whole number.')
}

export function repeatable(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value]
}

export interface ScopeFlags {
  readonly as?: readonly string[]
  readonly filter?: readonly string[]
  readonly asOf?: string
}

/** The flags that say who reads, and what of it. */
export function withReadFlags(command: Command): Command {
  return command
    .option(
      '--filter <key=value>',
      'keep documents with this metadata; also key>=value, key=a..b (repeatable)',
      repeatable,
    )
    .option(
      '--as <principal>',
      'read as this principal instead of as the operator (repeatable)',
      repeatable,
    )
    .option('--as-of <date>', 'read the revisions in force on this day, such as 2024-03-01')
}

export async function readOptionsOf(cli: Invocation, flags: ScopeFlags): Promise<ReadOptions> {
  const { parseFilterFlags } = await import('../policy/filters.js')
  return {
    reader: cli.reader(flags.as),
    filters: parseFilterFlags(flags.filter ?? []),
    asOf: flags.asOf,
    signal: cli.signal,
  }
}

export interface RankingFlags {
  readonly mode?: SearchMode
  readonly rerank: boolean
}

export function withRanking(command: Command): Command {
  return command
    .addOption(
      new Option('--mode <mode>', 'which searches to use').choices(['hybrid', 'keyword', 'vector']),
    )
    .option('--no-rerank', 'skip the reranker')
}

export interface ConnectorFlags {
  readonly connector?: string
}

export function withConnector(command: Command): Command {
  return command.option('--connector <name>', 'only documents of this connector')
}

/** A command about one document. */
export function documentCommand(program: Command, name: string, description: string): Command {
  return withConnector(
    program.command(name).description(description).argument('<document>', "the document's id"),
  )
}

export function withLimit(command: Command): Command {
  return command.option('--limit <n>', 'how many (default: 100)', wholeNumber)
}

export function withPages(command: Command): Command {
  return withLimit(command).option('--cursor <cursor>', 'go on after an earlier page')
}

import type { Command } from 'commander'
import type { DocumentOptions } from '../../../library/documents.js'
import type { Invocation } from '../../invocation.js'

export interface NameFlags {
  readonly name?: string
}

/** A command about one document. */
export function documentCommand(program: Command, name: string, description: string): Command {
  return withConnector(
    program.command(name).description(description).argument('<document>', "the document's id"),
  )
}

export function withConnector(command: Command): Command {
  return command.option('--name <connector>', 'only documents of this connector')
}

export function optionsOf(cli: Invocation, { name }: NameFlags): DocumentOptions {
  return { ...cli.operator, connector: name }
}

/** `2026-03-01 09:30 UTC` */
export function minuteOf(isoTime: string | null): string {
  return isoTime ? `${isoTime.slice(0, 16).replace('T', ' ')} UTC` : '–'
}

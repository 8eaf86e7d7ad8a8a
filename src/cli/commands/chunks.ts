import type { Command } from 'commander'
import type { Invocation } from '../invocation.js'
import {
  type ConnectorFlags,
  readOptionsOf,
  type ScopeFlags,
  withConnector,
  withExamples,
  withReadFlags,
} from '../options.js'
import { place } from '../place.js'
import { indent } from '../text.js'

export function addChunks(program: Command, cli: Invocation): void {
  const command = program
    .command('chunks')
    .description('List the active chunks, in order.')
    .argument('[document]', 'a document id (default: every document)')
  withExamples(withReadFlags(withConnector(command)), [
    'chunks 취업규칙.md',
    'chunks --json > chunks.jsonl',
  ])

  command.action(async (document: string | undefined, flags: ScopeFlags & ConnectorFlags) => {
    const options = { ...(await readOptionsOf(cli, flags)), document, connector: flags.connector }
    const jeongbon = await cli.open()
    for await (const chunk of jeongbon.chunks(options)) {
      await cli.print(chunk, () => `#${chunk.ordinal} ${place(chunk)}\n${indent(chunk.text, 3)}\n`)
    }
  })
}

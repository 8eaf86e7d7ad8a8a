import type { Command } from 'commander'
import type { Invocation } from '../invocation.js'
import { type ScopeFlags, scopeOf, withExamples, withScope } from '../options.js'
import { indent, place } from '../text.js'

export function addChunks(program: Command, cli: Invocation): void {
  const command = program
    .command('chunks')
    .description('List the active chunks, in order.')
    .argument('[document]', 'a document id (default: every document)')
    .option('--name <connector>', "only this connector's documents")
  withExamples(withScope(command), ['chunks 취업규칙.md', 'chunks --json > chunks.jsonl'])

  command.action(async (document: string | undefined, flags: ScopeFlags & { name?: string }) => {
    const options = { ...(await scopeOf(cli, flags)), document, connector: flags.name }
    const jeongbon = await cli.open({ create: false })
    for await (const chunk of jeongbon.chunks(options)) {
      await cli.print(chunk, () => `#${chunk.ordinal} ${place(chunk)}\n${indent(chunk.text, 3)}\n`)
    }
  })
}

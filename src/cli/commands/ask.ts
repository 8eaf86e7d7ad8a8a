import type { Command } from 'commander'
import type { Answer, AskOptions } from '../../answers/types.js'
import { checkOneOf, runBatch } from '../batch.js'
import type { Invocation } from '../invocation.js'
import { type ScopeFlags, scopeOf, withExamples, withScope } from '../options.js'
import { place } from '../place.js'
import { keyboardNote, NOTHING_SYNCED, printable } from '../text.js'

interface AskFlags extends ScopeFlags {
  readonly rerank: boolean
  readonly rewrite: boolean
  readonly batch?: string
}

const KINDS = {
  verified: 'A verified answer',
  generated: 'Written by the model from the sources',
  quoted: 'Quoted from the documents',
  none: 'No answer',
}
const UNANSWERED = { answer: '', answered: false, path: 'gate_rag', citations: [], degraded: [] }

export function addAsk(program: Command, cli: Invocation): void {
  const command = program
    .command('ask')
    .description('Answer a question from the documents, with citations.')
    .argument('[question]', 'in Korean or English')
  withScope(command)
    .option('--no-rerank', 'skip the reranker')
    .option('--no-rewrite', 'do not let the chat model restate the question for search')
    .option('--batch <file>', 'answer each {_id, text} line, and print JSON Lines')
  withExamples(command, [
    'ask "연차휴가는 며칠인가요?"',
    'ask "How many days may I work remotely?" --as kim --json',
    'ask --batch questions.jsonl',
  ])

  command.action(async (question: string | undefined, flags: AskFlags) => {
    checkOneOf('question', question, flags.batch)
    const options = { ...(await scopeOf(cli, flags)), rerank: flags.rerank, rewrite: flags.rewrite }
    const jeongbon = await cli.open()
    const ask = async (text: string, onSentence?: AskOptions['onSentence']): Promise<Answer> => {
      const answer = await jeongbon.ask(text, { ...options, onSentence })
      if (onSentence) await cli.write(printable(`\n\n${describeSources(answer, flags)}\n`))
      cli.noteDegraded(answer.degraded)
      return answer
    }
    if (flags.batch !== undefined) return runBatch(cli, flags.batch, UNANSWERED, ask)
    if (cli.flags.json) return cli.print(await ask(question ?? ''), String)

    let isBegun = false
    const { answered } = await ask(question ?? '', (text, citations) => {
      // A piece without citations withdraws what came before it.
      const gap = isBegun && citations.length === 0 ? '\n\n' : ''
      isBegun = true
      return cli.write(printable(gap + text))
    })
    if (!answered && !(await jeongbon.status(cli.operator)).generation) {
      cli.notice(NOTHING_SYNCED)
    }
  })
}

function describeSources({ citations, corrected, kind, path }: Answer, { asOf }: AskFlags): string {
  const sources = citations.map(
    (citation, at) => `[${at + 1}] ${place(citation, asOf !== undefined)}`,
  )
  const notes = corrected ? [keyboardNote(corrected)] : []
  return [...sources, ...notes, `${KINDS[kind]} (${path}).`].join('\n')
}

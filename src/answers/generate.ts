import { citedNumbers, withoutCitations } from '../analysis/citation-marks.js'
import { SentenceStream } from '../analysis/sentences.js'
import { judgeSupport, unsupportedNumbers } from '../analysis/support.js'
import type { ChatGenerator } from '../models/chat/generator.js'
import { JeongbonError } from '../support/errors.js'
import type { ContextPassage } from './context.js'
import type { PendingAnswer } from './draft.js'
import { buildPrompt, NO_ANSWER, type PromptRequest } from './prompt.js'

/** A bare yes or no, or a line that introduces a list: it leaves with the claim that follows. */
const LEAD_IN = /^(?:(?:네|예|아니[요오]|아닙니다|yes|no)[.,!]?|.{0,80}[:：]\**)$/i

function ungrounded(message: string): JeongbonError {
  return new JeongbonError('GENERATOR_UNGROUNDED', message, {
    hint: 'If this happens often, use a model that follows instructions better.',
  })
}

/**
 * Has the model write the answer, and checks it a sentence at a time. False if the model finds no
 * answer in the passages. Rejects with a JeongbonError if it fails, or states what they do not.
 */
export async function generate(
  draft: PendingAnswer,
  generator: ChatGenerator,
  request: Omit<PromptRequest, 'passages' | 'tokensMax'>,
  context: readonly ContextPassage[],
): Promise<boolean> {
  const tokensMax = generator.promptTokensMax
  const { messages, included } = buildPrompt({ ...request, passages: context, tokensMax })
  if (included === 0) {
    throw new JeongbonError('PROMPT_TOO_LONG', "No passage fits in the model's window.", {
      hint: 'Raise llm.tokensMax, or ask a shorter question.',
    })
  }
  const passages = context.slice(0, included)
  draft.dependOn(passages.map(({ chunk }) => chunk))
  await draft.check()
  draft.isGenerated = true

  let leadIn = ''
  let gap = ''
  for await (const piece of sentencesOf(generator.stream(messages, draft.context.signal))) {
    if (piece.includes(NO_ANSWER)) {
      if (draft.text === '') return false
      continue
    }
    const sentence = withoutCitations(piece)
      .replace(/ +(?=[.?!,]*\s*$)/, '')
      .trim()
    const sources = sourcesOf(piece, sentence, passages)
    const boost = draft.text + leadIn === '' ? '' : gap
    gap = /\n\s*$/.test(piece) ? '\n' : ' '
    if (sources.length > 0) {
      const markers = sources.map(({ chunk, text }) => draft.cite(chunk, text))
      await draft.say(`${leadIn}${boost}${sentence} ${markers.join('')}`)
      leadIn = ''
    } else if (LEAD_IN.test(sentence)) leadIn += boost + sentence
  }
  if (draft.text === '') throw ungrounded("The model's answer cites no passage.")
  return true
}

async function* sentencesOf(deltas: AsyncIterable<string>): AsyncGenerator<string> {
  const stream = new SentenceStream()
  for await (const delta of deltas) yield* stream.push(delta)
  yield* stream.end()
}

/** Without the date, whose digits would vouch for any small number. */
function evidenceOf({ title, section, text }: ContextPassage): string {
  return [title, section, text].join('\n')
}

/** The passages that bear a sentence out. None for one that cites nothing and that none supports. */
function sourcesOf(
  piece: string,
  sentence: string,
  passages: readonly ContextPassage[],
): ContextPassage[] {
  if (!/[\p{L}\p{N}]/u.test(sentence)) return []
  const cited = citedNumbers(piece).map((number) => {
    const passage = passages[number - 1]
    if (passage) return passage
    throw ungrounded('The model cited a passage that it was not given.')
  })
  // A reason quotes the model's words, so it must not leave in a fault's message.
  const misstated = () => ungrounded("The model's answer differs from the passages.")
  if (cited.length > 0) {
    if (judgeSupport(sentence, cited.map(evidenceOf)).conflicts) throw misstated()
    return cited
  }
  const source = passages.find((one) => judgeSupport(sentence, [evidenceOf(one)]).supported)
  if (source) return [source]
  if (unsupportedNumbers(sentence, passages.map(evidenceOf)).length > 0) throw misstated()
  return []
}

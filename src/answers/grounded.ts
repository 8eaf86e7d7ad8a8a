import { joinedText } from '../search/arrange.js'
import { retrieveRewritten } from '../search/rewrite/retrieve-rewritten.js'
import { canRewrite, NO_REWRITING, rewriteQuestion } from '../search/rewrite/rewrite.js'
import type { Candidate } from '../search/types.js'
import { faultOf, JeongbonError } from '../support/errors.js'
import type { Consultation } from '../verified/gate/consult.js'
import { generatorOf } from '../workspace/open-generator.js'
import { isEnough, searchedText, signalsOf, thresholdsFor, weighEvidence } from './abstain.js'
import { fieldOf, readEvidence } from './context.js'
import type { PendingAnswer } from './draft.js'
import { generate } from './generate.js'
import { type Passage, readPassages, readReferences, textOf } from './passages.js'
import { phrasesFor } from './phrases.js'
import type { Question } from './question.js'
import { quoteFrom } from './quote.js'
import type { Answer } from './types.js'
import { QuestionWords } from './words.js'

const CANDIDATES_MIN = 10
const SUGGESTIONS_MAX = 3
const QUOTED_PASSAGES_MAX = 2
/** A second passage is quoted only where search could hardly tell it from the first. */
const NEAR_BEST = 0.93
const OWN_COVERAGE_MIN = 0.5
const ANNEX = /^(?:별|Annex|Appendix)/

export type Grounding = Pick<Answer, 'kind' | 'reason' | 'evidence' | 'owner' | 'degraded'>

/** Writes an answer from the passages that search finds, or says that there is none. */
export async function answerFromDocuments(
  draft: PendingAnswer,
  question: Question,
  guidance: Pick<Consultation, 'vector' | 'match'>,
): Promise<Grounding> {
  const { context, options } = draft
  const { workspace, generation } = context
  const { answers } = workspace.config
  const ranking = { limit: Math.max(CANDIDATES_MIN, answers.passages), rerank: options.rerank }
  const rewriting =
    options.rewrite !== false && canRewrite(context)
      ? await rewriteQuestion(context, question.text, question.earlier)
      : NO_REWRITING
  const found = await retrieveRewritten(context, question.query, rewriting, ranking, guidance)
  const degraded = [...found.degraded]
  const declined = async (reason: Answer['reason'], evidence: Answer['evidence']) => {
    const owner = await decline(draft, question, found.candidates)
    return { kind: 'none', reason, evidence, owner, degraded } as const
  }
  if (!generation) return declined('weak_evidence', null)

  const own = new QuestionWords(generation.analyser, question.own)
  const words = own.count > 0 ? own : new QuestionWords(generation.analyser, question.query)
  const candidates = (
    question.earlier.length > 0 ? onTopic(found.candidates, own) : found.candidates
  ).slice(0, answers.passages)
  const thresholds = thresholdsFor(generation, answers.abstain)
  const signals = signalsOf(generation, candidates, words)
  // The documents may have none of the question's own words, and all of a rewrite's.
  const restated = rewriting.rewrites.flatMap((rewrite) =>
    signalsOf(generation, candidates, new QuestionWords(generation.analyser, rewrite)),
  )
  const evidence = weighEvidence([...signals, ...restated], thresholds)
  if (!evidence || !isEnough(evidence)) return declined('weak_evidence', evidence)

  const generator = await generatorOf(workspace)
  if (generator) {
    const passages = await workspace.catalog.read((db) =>
      readEvidence(db, context, candidates, words, generator.promptTokensMax),
    )
    const request = {
      question: [...question.earlier, question.text].join('\n'),
      hint: guidance.match,
    }
    try {
      if (!(await generate(draft, generator, request, passages))) {
        return await declined('not_stated', evidence)
      }
      return { kind: 'generated', reason: null, evidence, owner: null, degraded }
    } catch (error) {
      if (!(error instanceof JeongbonError) || context.signal?.aborted) throw error
      degraded.push({ part: 'generator', ...faultOf(error) })
      if (!draft.hasStreamed) draft.discard()
      await draft.say((draft.hasStreamed ? '\n\n' : '') + phrasesFor(question.text).quotedInstead)
    }
  }

  const strong = candidates.filter(
    (_, at) => (signals[at]?.[evidence.signal] ?? -Infinity) >= evidence.threshold,
  )
  await quote(draft, strong.length > 0 ? strong : candidates, words)
  return { kind: 'quoted', reason: null, evidence, owner: null, degraded }
}

/** The earlier questions steer the search, but must not be answered a second time. */
function onTopic(candidates: readonly Candidate[], own: QuestionWords): readonly Candidate[] {
  if (own.count === 0) return candidates
  const coverages = candidates.map((candidate) => own.coverageOf(searchedText(candidate)))
  const least = Math.max(...coverages, Number.MIN_VALUE) * NEAR_BEST
  return candidates.filter((_, at) => (coverages[at] ?? 0) >= Math.min(least, OWN_COVERAGE_MIN))
}

async function quote(
  draft: PendingAnswer,
  candidates: readonly Candidate[],
  words: QuestionWords,
): Promise<void> {
  const { context } = draft
  const near = candidates.filter(({ score }) => score >= (candidates[0]?.score ?? 0) * NEAR_BEST)
  const quoted = ({ article, found }: Passage): string =>
    quoteFrom(textOf(article), found.map(({ text }) => text).join('\n'), words)
  const quotes = await context.workspace.catalog.read(async (db) => {
    const byChunk = new Map<string, { passage: Passage; text: string }>()
    const add = (passage: Passage): string => {
      const place = passage.article[0]?.chunkId ?? ''
      if (!byChunk.has(place)) byChunk.set(place, { passage, text: quoted(passage) })
      return byChunk.get(place)?.text ?? ''
    }
    for (const passage of (await readPassages(db, context, near)).slice(0, QUOTED_PASSAGES_MAX)) {
      const referred = await readReferences(db, context, passage, add(passage))
      for (const other of referred) if (ANNEX.test(other.chunk.clause ?? '')) add(other)
    }
    return [...byChunk.values()]
  })
  draft.dependOn(quotes.map(({ passage }) => passage.chunk))
  for (const { passage, text } of quotes) {
    // A document's own [2] must not read as a citation.
    const plain = text.replace(/\[(\d{1,3})\]/g, '($1)')
    const marker = draft.cite(passage.chunk, text)
    await draft.say(`${draft.text === '' ? '' : '\n\n'}${plain} ${marker}`)
  }
}

async function decline(
  draft: PendingAnswer,
  question: Question,
  candidates: readonly Candidate[],
): Promise<string | null> {
  const [nearest] = candidates
  for (const { chunk, parts } of candidates.slice(0, SUGGESTIONS_MAX)) {
    draft.suggest(chunk, joinedText(parts))
  }
  const stated = nearest && fieldOf(nearest.chunk.metadata, 'owner')
  const owner = stated || draft.context.workspace.config.answers.owner || null
  const phrases = phrasesFor(question.text)
  await draft.say(owner ? `${phrases.noAnswer}\n${phrases.contact(owner)}` : phrases.noAnswer)
  return owner
}

import type { Command } from 'commander'
import type { Explanation, Hit, QueryExplanation, SearchResult } from '../../search/types.js'
import { checkOneOf, runBatch } from '../batch.js'
import type { Invocation } from '../invocation.js'
import {
  type RankingFlags,
  readOptionsOf,
  type ScopeFlags,
  wholeNumber,
  withExamples,
  withRanking,
  withReadFlags,
} from '../options.js'
import { place } from '../place.js'
import { indent, keyboardNote, NOTHING_SYNCED } from '../text.js'

interface Flags extends ScopeFlags, RankingFlags {
  readonly limit?: number
  readonly perDocument?: number
  readonly rewrite?: boolean
  readonly explain?: boolean
  readonly batch?: string
}

export function addSearch(program: Command, cli: Invocation): void {
  const command = program
    .command('search')
    .description('Find the passages that best match a query.')
    .argument('[query]', 'plain text; no character is special')
    .option('--limit <n>', 'how many hits (default: 10)', wholeNumber)
    .option('--per-document <n>', 'at most this many hits from one document', wholeNumber)
  withReadFlags(withRanking(command))
    .option('--rewrite', 'let the chat model restate the query, and search for that too')
    .option('--explain', 'show what the query became, and why each hit ranks where it does')
    .option('--batch <file>', 'search for each {_id, text} line, and print JSON Lines')
  withExamples(command, [
    'search "연차휴가 일수"',
    'search "remote work" --as kim --as engineering --limit 3',
    'search 숙박비 --filter department=총무팀 --filter "updated_at=last 18 months"',
  ])

  command.action(async (query: string | undefined, flags: Flags) => {
    const { limit, mode, perDocument, rerank, rewrite, explain, batch } = flags
    checkOneOf('query', query, batch)
    const ranking = { limit, mode, perDocument, rerank, rewrite, explain }
    const options = { ...(await readOptionsOf(cli, flags)), ...ranking }
    const jeongbon = await cli.open()
    const search = async (text: string): Promise<SearchResult> => {
      const result = await jeongbon.search(text, options)
      cli.noteDegraded(result.degraded)
      return result
    }
    if (batch !== undefined) return runBatch(cli, batch, { hits: [], degraded: [] }, search)

    const result = await search(query ?? '')
    const isEmpty = result.hits.length === 0 && !(await jeongbon.status(cli.operator)).generation
    const nothing = isEmpty ? NOTHING_SYNCED : 'Nothing matches.'
    await cli.print(result, () => {
      const hits = result.hits.map((hit, at) => describe(hit, at, flags)).join('\n\n')
      return [describeRestated(result, flags), hits || nothing].filter(Boolean).join('\n\n')
    })
  })
}

function describeRestated(
  { corrected, rewrites = [], understood }: SearchResult,
  { explain }: Flags,
): string {
  const lines = explain ? rewrites.map((rewrite, at) => `Rewrite ${at + 1}: ${rewrite}`) : []
  if (understood) lines.push(...describeUnderstood(understood))
  return [...(corrected ? [keyboardNote(corrected)] : []), ...lines].join('\n')
}

function describeUnderstood({ officialWords, vectorTuned, weights }: QueryExplanation): string[] {
  const words = officialWords.map(({ word, weight }) => `${word} ${weight.toFixed(2)}`)
  const tuned = vectorTuned ? ', moved towards the wording of rules' : ''
  return [
    `Official words: ${words.join(', ') || 'none'}`,
    `Weights: keyword ${weights.keyword.toFixed(2)}, vector ${weights.vector.toFixed(2)}${tuned}`,
  ]
}

function describe(hit: Hit, at: number, { asOf }: Flags): string {
  const notes = hit.alsoIn.map((source) => `Also in: ${place(source)}`)
  if (hit.explanation) notes.push(why(hit.score, hit.explanation))
  return `${at + 1}. ${place(hit, asOf !== undefined)}\n${indent([hit.text.replace(/\n{2,}/g, '\n'), ...notes].join('\n'), 3)}`
}

const FACTORS = {
  articleFactor: 'named article',
  definitionFactor: 'definition',
  amountFactor: 'same amount',
  supplementFactor: '부칙',
  recencyFactor: 'age',
  capFactor: 'same document',
}

function why(score: number, explanation: Explanation): string {
  const stages = { keyword: 'BM25', vector: 'cosine', fused: 'score', rerank: 'logit' } as const
  const parts = Object.entries(stages).map(([stage, unit]) => {
    const stageRank = explanation[stage as keyof typeof stages]
    return stageRank
      ? `${stage} #${stageRank.rank} (${unit} ${stageRank.score.toFixed(2)})`
      : `${stage} –`
  })
  if (explanation.verified) parts.push('raised by a verified question')
  for (const [name, reason] of Object.entries(FACTORS)) {
    const factor = explanation[name as keyof typeof FACTORS]
    if (factor !== undefined) parts.push(`${reason} ×${factor.toFixed(2)}`)
  }
  const query = explanation.rewrite ? ` (rewrite ${explanation.rewrite})` : ''
  return `Score ${score.toFixed(3)}${query}: ${parts.join(', ')}`
}

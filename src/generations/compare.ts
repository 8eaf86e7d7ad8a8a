import { sql } from 'kysely'
import { upsert } from '../catalog/rows.js'
import type { GenerationRow } from '../catalog/tables.js'
import type { Database } from '../catalog/types.js'
import { openReadContext } from '../documents/read-context.js'
import { type Estimate, pairedDifference } from '../evaluation/metrics.js'
import type { LabelledQuestion } from '../evaluation/questions.js'
import { evaluateRetrieval, type RetrievalReport } from '../evaluation/retrieval.js'
import { checkQuery } from '../search/query.js'
import { type RankingOptions, retrieve } from '../search/retrieve.js'
import { JeongbonError, UsageError } from '../support/errors.js'
import { drain } from '../sync/queue/drain.js'
import type { Workspace } from '../workspace/workspace.js'
import { named, previous, readRetained, upcoming } from './choose.js'
import { activeRuns } from './coverage.js'
import type { ComparisonVerdict } from './summary.js'
import { assertComplete } from './switch.js'

/** A loss of nDCG@10 that counts even where the questions are too few to be sure of it. */
const LOSS_MAX = 0.02

export interface CompareOptions extends Pick<RankingOptions, 'mode' | 'rerank'> {
  /** A generation's id, or its start. By default the configured one, or the one that served last. */
  readonly generation?: string | undefined
  readonly signal?: AbortSignal | undefined
}

interface GenerationScore extends RetrievalReport {
  readonly id: string
  /** Of the active documents: the distinct texts that it embeds, and the room for their vectors. */
  readonly cost: {
    readonly texts: number
    readonly characters: number
    readonly vectorBytes: number
  }
}

export interface Comparison {
  readonly serving: GenerationScore
  readonly candidate: GenerationScore
  /** The candidate's nDCG@10 less the serving one's, question by question. */
  readonly gain: Estimate
  readonly verdict: ComparisonVerdict
}

/** Scores both through the whole read pipeline, and keeps the verdict for the switch. */
export async function compareGenerations(
  workspace: Workspace,
  tenant: string,
  questions: readonly LabelledQuestion[],
  options: CompareOptions,
): Promise<Comparison> {
  const { catalog, config } = workspace
  const { generation, signal } = options
  const retained = await catalog.read((db) => readRetained(db, tenant))
  const other =
    generation === undefined
      ? (upcoming(retained, config) ?? previous(retained))
      : named(retained, generation)
  if (other.id === retained.serving.id) {
    throw new UsageError('OPTION_INVALID', 'That is the serving generation.', {
      hint: 'Name the one to compare with it.',
    })
  }
  await drain(workspace, { tenant, generation: other.id }, { wait: true, signal })
  await assertComplete(workspace, other, signal)

  const serving = await score(workspace, retained.serving, questions, options)
  const candidate = await score(workspace, other, questions, options)
  if (serving.ndcg10.mean + candidate.ndcg10.mean === 0) {
    throw new UsageError('NOTHING_TO_EVALUATE', 'Neither generation finds any relevant document.', {
      hint: 'Check --tenant, and name relevant documents by the ids that search shows.',
    })
  }
  const scoresOf = ({ perQuestion }: GenerationScore): number[] =>
    perQuestion.map(({ ndcg10 }) => ndcg10)
  const gain = pairedDifference(scoresOf(candidate), scoresOf(serving))
  const verdict = verdictOf(gain)
  const row = { tenant, generation: other.id, baseline: serving.id, verdict, ndcg_gain: gain.mean }
  await catalog.write(tenant, (db) => upsert(db, 'comparisons', ['tenant', 'generation'], [row]))
  return { serving, candidate, gain, verdict }
}

function verdictOf({ mean, low, high }: Estimate): ComparisonVerdict {
  if (high < 0 || mean < -LOSS_MAX) return 'worse'
  return low > 0 ? 'better' : 'similar'
}

async function score(
  workspace: Workspace,
  row: GenerationRow,
  questions: readonly LabelledQuestion[],
  { mode, rerank, signal }: CompareOptions,
): Promise<GenerationScore> {
  const reader = { tenant: row.tenant, operator: true } as const
  const generation = workspace.openGeneration(row)
  const context = { ...(await openReadContext(workspace, { reader, signal })), generation }
  const documentsFor = async (text: string): Promise<string[]> => {
    const ranking = { mode, rerank, perDocument: 1 }
    const { candidates, degraded } = await retrieve(context, checkQuery(text), ranking)
    const fault = degraded.find(({ code }) => code !== 'RERANK_OUT_OF_TIME')
    if (fault) {
      throw new JeongbonError(fault.code, fault.message, { hint: 'Then compare again.' })
    }
    return candidates.flatMap(({ chunk, duplicates }) =>
      [chunk, ...duplicates].map(({ document }) => document),
    )
  }
  // Loading the model and the index is no part of a search's latency.
  await documentsFor(questions[0]?.text ?? '')
  const { onProgress } = workspace.context
  const report = await evaluateRetrieval(questions, documentsFor, { onProgress, signal })
  const cost = await workspace.catalog.read((db) => readCost(db, row))
  return { id: generation.id, ...report, cost }
}

async function readCost(db: Database, generation: GenerationRow): Promise<GenerationScore['cost']> {
  const { tenant, chunker, dimensions } = generation
  if (!dimensions) return { texts: 0, characters: 0, vectorBytes: 0 }
  const inputs = activeRuns(db, generation)
    .innerJoin('chunks', (join) =>
      join
        .on('chunks.tenant', '=', tenant)
        .onRef('chunks.revision_id', '=', 'runs.revision_id')
        .on('chunks.chunker', '=', chunker),
    )
    .innerJoin('passages', (join) =>
      join.on('passages.tenant', '=', tenant).onRef('passages.id', '=', 'chunks.passage_id'),
    )
    .select(['input_hash', sql<number>`length(context) + length(text)`.as('characters')])
    .distinct()
  const { texts, characters } = await db
    .selectFrom(inputs.as('inputs'))
    .select(sql<number>`count(*)`.as('texts'))
    .select(sql<number>`coalesce(sum(characters), 0)`.as('characters'))
    .executeTakeFirstOrThrow()
  return { texts, characters, vectorBytes: texts * dimensions * Float32Array.BYTES_PER_ELEMENT }
}

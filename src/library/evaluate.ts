import { basename, resolve } from 'node:path'
import { countServed } from '../catalog/documents.js'
import { tenantOf } from '../config/call-options.js'
import type { ReadOptions } from '../documents/read-context.js'
import { type LabelledQuestion, loadQuestions, type QuestionSet } from '../evaluation/questions.js'
import { evaluateRetrieval, type RetrievalReport } from '../evaluation/retrieval.js'
import { checkReader } from '../policy/readers.js'
import type { Reader } from '../policy/types.js'
import type { RankingOptions } from '../search/retrieve.js'
import type { Degradation } from '../search/types.js'
import { keyBy, unique } from '../support/collections.js'
import { UsageError } from '../support/errors.js'
import type { Workspace } from '../workspace/workspace.js'
import { search } from './search.js'
import { sync } from './sync.js'

export interface EvaluateOptions extends ReadOptions, Pick<RankingOptions, 'mode' | 'rerank'> {}

export interface Evaluation extends RetrievalReport {
  /** The reader's, or the one into which a BEIR folder's corpus was synced. */
  readonly tenant: string
  /** Lines and documents that were left out. */
  readonly problems: readonly { readonly message: string }[]
  readonly degraded: readonly Degradation[]
}

export async function evaluate(
  workspace: Workspace,
  path: string,
  options: EvaluateOptions,
): Promise<Evaluation> {
  const { questions, reader, problems } = await prepareQuestions(workspace, path, options)
  const degraded: Degradation[] = []
  const documentsFor = async (text: string): Promise<string[]> => {
    const result = await search(workspace, text, { ...options, reader, perDocument: 1 })
    degraded.push(...result.degraded)
    return result.hits.flatMap((hit) => [hit, ...hit.alsoIn]).map(({ document }) => document)
  }
  const { onProgress } = workspace.context
  const report = await evaluateRetrieval(questions, documentsFor, {
    onProgress,
    signal: options.signal,
  })
  return {
    tenant: reader.tenant,
    ...report,
    problems,
    degraded: [...keyBy(degraded, ({ code }) => code).values()],
  }
}

/** A corpus that the tenant does not hold goes into a tenant of its own, never among its documents. */
export async function prepareQuestions(
  workspace: Workspace,
  path: string,
  { reader, signal }: ReadOptions,
): Promise<{ questions: LabelledQuestion[]; reader: Reader; problems: Evaluation['problems'] }> {
  checkReader(reader)
  const set = await loadQuestions(path)
  const { questions, problems, corpus } = set
  if (await holdsRelevant(workspace, tenantOf(reader), set)) return { questions, reader, problems }
  if (!corpus) {
    const message = `No document that ${path} names is in the catalog.`
    throw new UsageError('NOTHING_TO_EVALUATE', message, {
      hint: 'Sync the documents first, and use the ids that search shows.',
    })
  }
  const tenant = `eval-${basename(resolve(path))}`
  const { failures } = await sync(workspace, {
    tenant,
    path: corpus,
    name: 'corpus',
    allowMassDelete: true,
    signal,
  })
  const unsynced = failures.map(({ document, message }) => ({ message: `${document}: ${message}` }))
  return { questions, reader: { ...reader, tenant }, problems: [...problems, ...unsynced] }
}

/**
 * Whether the tenant already holds the set's documents. If the set brings a corpus, most of them
 * must be there, since an id such as `7` can match by chance.
 */
async function holdsRelevant(
  { catalog }: Workspace,
  tenant: string,
  { questions, corpus }: QuestionSet,
): Promise<boolean> {
  const ids = unique(questions.flatMap(({ relevant }) => Object.keys(relevant)))
  const held = await catalog.read((db) => countServed(db, tenant, ids))
  return ids.length === 0 || held > (corpus ? ids.length / 2 : 0)
}

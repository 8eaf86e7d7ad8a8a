import { signalsOf, thresholdsFor, weighEvidence } from '../answers/abstain.js'
import type { EvidenceScore } from '../answers/types.js'
import { QuestionWords } from '../answers/words.js'
import { openReadContext, type ReadContext } from '../documents/read-context.js'
import { ndcg, relevantGrades } from '../evaluation/metrics.js'
import type { Question } from '../evaluation/questions.js'
import { fitThreshold, fitWeight, type ThresholdFit, type WeightFit } from '../evaluation/tuning.js'
import { checkQuery } from '../search/query.js'
import { retrieve } from '../search/retrieve.js'
import { unique } from '../support/collections.js'
import { JeongbonError, UsageError } from '../support/errors.js'
import type { Workspace } from '../workspace/workspace.js'
import { type EvaluateOptions, type Evaluation, prepareQuestions } from './evaluate.js'

const WEIGHTS = [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1]
const ANSWERABLE_MIN = 20
const UNANSWERABLE_MIN = 10

export type TuneOptions = Omit<EvaluateOptions, 'mode'>

/** Nothing is changed: copy what helps into the configuration. */
export interface Tuning extends Pick<Evaluation, 'tenant' | 'problems'> {
  readonly questions: number
  readonly unanswerable: number
  /** For `search.vectorWeight`. Null without an embedder. */
  readonly vectorWeight: WeightFit | null
  /** For `answers.abstain`. Null with fewer than ten questions that have no answer. */
  readonly abstain: (ThresholdFit & Pick<EvidenceScore, 'signal'>) | null
}

export async function tune(
  workspace: Workspace,
  path: string,
  options: TuneOptions,
): Promise<Tuning> {
  const { questions, reader, problems } = await prepareQuestions(workspace, path, options)
  const isAnswerable = questions.map(({ relevant }) => relevantGrades(relevant).length > 0)
  const answerable = isAnswerable.filter(Boolean).length
  if (answerable < ANSWERABLE_MIN) {
    throw new UsageError(
      'TOO_FEW_QUESTIONS',
      `Tuning needs ${ANSWERABLE_MIN} questions with a relevant document, and ${path} has ${answerable}.`,
      { hint: 'Add more; a hundred give a steady result.' },
    )
  }

  const context = await openReadContext(workspace, { ...options, reader })
  const current = workspace.config.search.vectorWeight
  const weights = context.generation?.hasVectors ? unique([current, ...WEIGHTS]) : [current]
  const unanswerable = questions.length - answerable
  const trials = questions.map((question) => trialsOf(context, question, options))
  const judged = trials.filter((_, at) => isAnswerable[at])
  const weighed = unanswerable < UNANSWERABLE_MIN ? [] : trials
  const scores: Map<number, number>[] = []
  const evidence: (EvidenceScore | null)[] = []
  const showProgress = () =>
    workspace.context.onProgress?.({
      task: 'Tuning',
      done: scores.length + evidence.length,
      total: judged.length + weighed.length,
      unit: 'questions',
    })

  for (const { ndcgAt } of judged) {
    const byWeight = new Map<number, number>()
    for (const weight of weights) byWeight.set(weight, await ndcgAt(weight))
    scores.push(byWeight)
    showProgress()
  }
  const fit = fitWeight(scores, current)
  for (const { evidenceAt } of weighed) {
    evidence.push(await evidenceAt(fit.gain.mean > 0 ? fit.tuned.value : current))
    showProgress()
  }
  return {
    tenant: reader.tenant,
    questions: answerable,
    unanswerable,
    vectorWeight: weights.length > 1 ? fit : null,
    abstain: fitAbstention(evidence, isAnswerable),
    problems,
  }
}

function fitAbstention(
  evidence: readonly (EvidenceScore | null)[],
  isAnswerable: readonly boolean[],
): Tuning['abstain'] {
  const first = evidence.find(Boolean)
  if (!first) return null
  const { signal, threshold } = first
  const labelled = evidence.map((found, at) => ({
    isAnswerable: Boolean(isAnswerable[at]),
    score: found?.signal === signal ? found.score : null,
  }))
  return { signal, ...fitThreshold(labelled, threshold) }
}

/** Searches for one question under any vector weight. The models read each text once. */
function trialsOf(context: ReadContext, { text, relevant }: Question, { rerank }: TuneOptions) {
  const { generation, workspace } = context
  const { passages, abstain } = workspace.config.answers
  const query = checkQuery(text)
  const known = { logits: new Map<string, number>(), vectors: new Map() }

  async function search(vectorWeight: number, perDocument?: number) {
    const trial = { ...context, trial: { vectorWeight, ...known } }
    const { candidates, degraded } = await retrieve(trial, query, { rerank, perDocument })
    if (!degraded[0]) return candidates
    const hint = 'Mend that first: settings fitted without it would mislead.'
    throw new JeongbonError(degraded[0].code, degraded[0].message, { hint })
  }

  return {
    async ndcgAt(vectorWeight: number): Promise<number> {
      const documents = (await search(vectorWeight, 1))
        .flatMap(({ chunk, duplicates }) => [chunk, ...duplicates])
        .map(({ document }) => document)
      return ndcg(unique(documents), relevant, 10)
    },

    async evidenceAt(vectorWeight: number): Promise<EvidenceScore | null> {
      if (!generation) return null
      const words = new QuestionWords(generation.analyser, query)
      const signals = signalsOf(generation, (await search(vectorWeight)).slice(0, passages), words)
      return weighEvidence(signals, thresholdsFor(generation, abstain))
    },
  }
}

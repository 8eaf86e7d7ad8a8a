import { signalsOf, thresholdsFor, weighEvidence } from '../answers/abstain.js'
import type { EvidenceScore } from '../answers/types.js'
import { QuestionWords } from '../answers/words.js'
import { JeongbonError, UsageError } from '../errors.js'
import { ndcg, relevantGrades } from '../evaluation/metrics.js'
import type { Question } from '../evaluation/questions.js'
import { fitThreshold, fitWeight, type ThresholdFit, type WeightFit } from '../evaluation/tuning.js'
import { checkQuery } from '../search/query.js'
import { retrieve } from '../search/retrieve.js'
import { openScope, type Scope } from '../search/scope.js'
import { unique } from '../support/collections.js'
import type { Engine } from '../workspace/engine.js'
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

interface Outcome {
  readonly ndcg10: number
  readonly evidence: EvidenceScore | null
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

  const scope = await openScope(workspace, { ...options, reader })
  const current = workspace.config.search.vectorWeight
  const weights = scope.engine?.hasVectors ? unique([current, ...WEIGHTS]) : [current]
  const outcomes: Map<number, Outcome>[] = []
  for (const question of questions) {
    outcomes.push(await tryWeights(scope, question, weights, options))
    const progress = { done: outcomes.length, total: questions.length, unit: 'questions' } as const
    workspace.context.onProgress?.({ task: 'Tuning', ...progress })
  }

  const scores = outcomes
    .filter((_, at) => isAnswerable[at])
    .map((byWeight) => new Map(weights.map((at) => [at, (byWeight.get(at) as Outcome).ndcg10])))
  const fit = fitWeight(scores, current)
  const chosen = fit.gain.mean > 0 ? fit.tuned.value : current
  const evidence = outcomes.map((byWeight) => byWeight.get(chosen)?.evidence)
  const unanswerable = questions.length - answerable
  return {
    tenant: reader.tenant,
    questions: answerable,
    unanswerable,
    vectorWeight: weights.length > 1 ? fit : null,
    abstain: unanswerable < UNANSWERABLE_MIN ? null : fitAbstention(evidence, isAnswerable),
    problems,
  }
}

function fitAbstention(
  evidence: readonly (EvidenceScore | null | undefined)[],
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

async function tryWeights(
  scope: Scope,
  { text, relevant }: Question,
  weights: readonly number[],
  { rerank }: TuneOptions,
): Promise<Map<number, Outcome>> {
  const { engine, workspace } = scope
  const { passages, abstain } = workspace.config.answers
  const query = checkQuery(text)
  const known = { logits: new Map<string, number>(), vectors: new Map() }
  const outcomes = new Map<number, Outcome>()
  for (const vectorWeight of weights) {
    const search = async (perDocument?: number) => {
      const trial = { ...scope, trial: { vectorWeight, ...known } }
      const { candidates, degraded } = await retrieve(trial, query, { rerank, perDocument })
      if (!degraded[0]) return candidates
      const hint = 'Mend that first: settings fitted without it would mislead.'
      throw new JeongbonError(degraded[0].code, degraded[0].message, { hint })
    }
    const documents = (await search(1))
      .flatMap(({ chunk, duplicates }) => [chunk, ...duplicates])
      .map(({ document }) => document)
    const weigh = async (engine: Engine) => {
      const words = new QuestionWords(engine.analyser, query)
      const signals = signalsOf(engine, (await search()).slice(0, passages), words)
      return weighEvidence(signals, thresholdsFor(engine, abstain))
    }
    outcomes.set(vectorWeight, {
      ndcg10: ndcg(unique(documents), relevant, 10),
      evidence: engine ? await weigh(engine) : null,
    })
  }
  return outcomes
}

import { weighEvidence } from '../answers/abstain.js'
import { findAnswers, surestOf } from '../answers/findings.js'
import { readQuestion } from '../answers/question.js'
import type { EvidenceScore } from '../answers/types.js'
import { openReadContext, type ReadContext } from '../documents/read-context.js'
import { ndcg, relevantGrades } from '../evaluation/metrics.js'
import type { LabelledQuestion } from '../evaluation/questions.js'
import { fitThreshold, fitWeight, type ThresholdFit, type WeightFit } from '../evaluation/tuning.js'
import { verdictOf } from '../evaluation/verdict.js'
import { checkQuery } from '../search/query.js'
import { retrieve } from '../search/retrieve.js'
import type { Degradation } from '../search/types.js'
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

/** The evidence for a question's best answer, and whether that answer is right. */
interface Weighed {
  readonly evidence: EvidenceScore | null
  readonly isRight: boolean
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
  const evidence: Weighed[] = []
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
  evidence: readonly Weighed[],
  isAnswerable: readonly boolean[],
): Tuning['abstain'] {
  const first = evidence.find((one) => one.evidence)?.evidence
  if (!first) return null
  const { signal, threshold } = first
  const labelled = evidence.map(({ evidence: found, isRight }, at) => ({
    isRight,
    isAnswerable: Boolean(isAnswerable[at]),
    score: found?.signal === signal ? found.score : null,
  }))
  return { signal, ...fitThreshold(labelled, threshold) }
}

/** Searches for one question under any vector weight. The models read each text once. */
function trialsOf(context: ReadContext, question: LabelledQuestion, { rerank }: TuneOptions) {
  const { text, relevant, history = [] } = question
  const { generation, workspace } = context
  const query = checkQuery(text)
  const known = { logits: new Map<string, number>(), vectors: new Map() }

  const trialOf = (vectorWeight: number) => ({ ...context, trial: { vectorWeight, ...known } })

  return {
    async ndcgAt(vectorWeight: number): Promise<number> {
      const { candidates, degraded } = await retrieve(trialOf(vectorWeight), query, {
        rerank,
        perDocument: 1,
      })
      assertSound(degraded)
      const documents = candidates
        .flatMap(({ chunk, duplicates }) => [chunk, ...duplicates])
        .map(({ document }) => document)
      return ndcg(unique(documents), relevant, 10)
    },

    async evidenceAt(vectorWeight: number): Promise<Weighed> {
      if (!generation) return { evidence: null, isRight: false }
      const asked = readQuestion(
        text,
        history.map((earlier) => ({ question: earlier })),
      )
      const { findings, degraded } = await findAnswers(trialOf(vectorWeight), generation, asked, {
        rerank,
        rewrite: false,
      })
      assertSound(degraded)
      const quotes = findings.flatMap(({ reading }) => reading.quotes)
      const answer = quotes.map((quote) => quote.text).join('\n')
      const citations = quotes.map(({ chunk }) => chunk)
      return {
        evidence: weighEvidence(
          surestOf(findings).reading,
          workspace.config.answers.abstain,
          false,
        ),
        isRight: verdictOf(question, { answered: true, answer, citations }) === 'right',
      }
    },
  }
}

function assertSound([fault]: readonly Degradation[]): void {
  const hint = 'Mend that first: settings fitted without it would mislead.'
  if (fault) throw new JeongbonError(fault.code, fault.message, { hint })
}

import { mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { DEFAULT_TENANT } from '../catalog/tenants.js'
import { loadConfig } from '../config/load.js'
import type { Config } from '../config/schema.js'
import { type AnswerReport, reportAnswers } from '../evaluation/answers.js'
import type { Degradation } from '../search/types.js'
import { keyBy } from '../support/collections.js'
import type { Context } from '../support/context.js'
import { UsageError } from '../support/errors.js'
import { packageFile } from '../support/package-file.js'
import { Workspace } from '../workspace/workspace.js'
import { type AnswerEvaluation, evaluateAnswers } from './evaluate-answers.js'
import { sync } from './sync.js'

const OFFICES = 'data/offices'

export interface ModelEvaluationOptions {
  /** All of them, if empty. */
  readonly offices: readonly string[]
  /** Questions for each office, spread over its kinds. */
  readonly limit?: number | undefined
  readonly signal?: AbortSignal | undefined
}

export interface ModelComparison {
  readonly withModel: AnswerReport
  readonly withoutModel: AnswerReport
}

export interface ModelEvaluation extends ModelComparison {
  readonly model: string
  readonly offices: Readonly<Record<string, ModelComparison>>
  readonly degraded: readonly Degradation[]
}

/**
 * Scores the configured chat model on the invented offices that ship with the package. Each gets a
 * temporary data folder, and of the configuration only the models are used, so no catalog, index or
 * cache of the user's is opened.
 */
export async function evaluateModel(
  { llm, embedding, reranker }: Config,
  context: Context,
  options: ModelEvaluationOptions,
): Promise<ModelEvaluation> {
  if (!llm) {
    throw new UsageError('LLM_NOT_CONFIGURED', 'No chat model is configured.', {
      hint: 'Set `llm` in jeongbon.yaml, or name a file that has it with --config.',
    })
  }
  if (options.limit === 0) {
    throw new UsageError('OPTION_INVALID', 'A limit of 0 leaves no question.', {
      hint: 'Give 1 or more, or leave it out.',
    })
  }
  const known = await readdir(packageFile(OFFICES))
  const unknown = options.offices.find((name) => !known.includes(name))
  if (unknown !== undefined) {
    throw new UsageError('OPTION_INVALID', `There is no office "${unknown}".`, {
      hint: `The offices are ${known.join(', ')}.`,
    })
  }
  const config = { ...loadConfig({}, {}), llm, embedding, reranker }
  const offices: Record<string, Record<keyof ModelComparison, AnswerEvaluation>> = {}
  for (const name of new Set(options.offices.length > 0 ? options.offices : known)) {
    offices[name] = await evaluateOffice(name, config, context, options)
  }
  const all = Object.values(offices)
  const total = (side: keyof ModelComparison) =>
    reportAnswers(all.flatMap((one) => one[side].perQuestion))
  const degraded = keyBy(
    all.flatMap(({ withModel }) => withModel.degraded),
    ({ code }) => code,
  )
  return {
    model: llm.model,
    withModel: total('withModel'),
    withoutModel: total('withoutModel'),
    offices,
    degraded: [...degraded.values()],
  }
}

async function evaluateOffice(
  name: string,
  config: Config,
  context: Context,
  { limit, signal }: ModelEvaluationOptions,
): Promise<Record<keyof ModelComparison, AnswerEvaluation>> {
  const folder = await mkdtemp(join(tmpdir(), 'jeongbon-eval-'))
  const questions = join(folder, 'questions.jsonl')
  const score = async (llm: Config['llm']): Promise<AnswerEvaluation> => {
    const data = join(folder, 'data')
    const workspace = await Workspace.open({ folder: data, config: { ...config, llm }, context })
    try {
      const path = packageFile(`${OFFICES}/${name}/docs`)
      const { failures } = await sync(workspace, { path, signal })
      for (const { document, message } of failures) {
        context.onNotice?.(`Warning: ${name} is scored without ${document}. ${message}`)
      }
      const reader = { tenant: DEFAULT_TENANT, operator: true } as const
      return await evaluateAnswers(workspace, questions, { reader, signal })
    } finally {
      await workspace.close()
    }
  }
  try {
    const text = await readFile(packageFile(`${OFFICES}/${name}/questions.jsonl`), 'utf8')
    await writeFile(questions, spread(text.trimEnd().split('\n'), limit).join('\n'))
    return { withModel: await score(config.llm), withoutModel: await score(undefined) }
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}

/** A file lists its questions kind by kind, so its first ones would all be of one kind. */
function spread(lines: readonly string[], limit = lines.length): string[] {
  const count = Math.min(limit, lines.length)
  return Array.from(
    { length: count },
    (_, at) => lines[Math.floor((at * lines.length) / count)] as string,
  )
}

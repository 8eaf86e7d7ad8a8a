import { prepareAnswers } from '../answers/upkeep.js'
import { serveGeneration } from '../catalog/generations.js'
import { enqueue } from '../catalog/outbox.js'
import type { GenerationRow } from '../catalog/tables.js'
import type { Database } from '../catalog/types.js'
import { shortId } from '../identity/ids.js'
import { JeongbonError } from '../support/errors.js'
import { publishServing } from '../sync/index/publish-alias.js'
import { drain } from '../sync/queue/drain.js'
import type { Workspace } from '../workspace/workspace.js'
import { named, type Retained, readRetained } from './choose.js'
import { readCoverage } from './coverage.js'
import { type GenerationSummary, summariseGeneration } from './summary.js'

/** An edit may commit between catching up and the switch. */
const ATTEMPTS_MAX = 5

export interface SwitchReport {
  readonly serving: GenerationSummary
  /** The one that served until now; null if nothing changed. */
  readonly replaced: string | null
}

interface Options {
  readonly allowIncomplete: boolean
  readonly allowWorse: boolean
  readonly signal: AbortSignal | undefined
}

export async function switchGeneration(
  workspace: Workspace,
  tenant: string,
  choose: (retained: Retained) => GenerationRow,
  options: Options,
): Promise<SwitchReport> {
  const { catalog, config, dependencies } = workspace
  const { signal } = options
  const { id } = choose(await catalog.read((db) => readRetained(db, tenant)))
  const current = async (db: Database): Promise<GenerationRow> =>
    named(await readRetained(db, tenant), id)
  const catchUp = (): Promise<unknown> =>
    drain(workspace, { tenant, generation: id }, { wait: true, signal })

  let replaced: string | null | undefined
  for (let attempt = 1; replaced === undefined; attempt++) {
    await catchUp()
    try {
      const target = await catalog.read(current)
      if (!options.allowIncomplete) await assertComplete(workspace, target, signal)
      await prepareAnswers(workspace, target, signal)
      replaced = await catalog.write(tenant, (db) => commit(workspace, db, target, options))
    } catch (error) {
      const isBehind = error instanceof JeongbonError && error.code === 'GENERATION_INCOMPLETE'
      if (!isBehind || attempt === ATTEMPTS_MAX) throw error
    }
  }
  await dependencies.crashPoint('generation:switched')

  await publishServing(workspace, tenant, signal)
  if (!options.allowIncomplete) await catchUp()
  const serving = await catalog.read(async (db) =>
    summariseGeneration(db, config, await current(db)),
  )
  return { serving, replaced }
}

/** By the catalog's account, and by the index's own count. */
export async function assertComplete(
  workspace: Workspace,
  generation: GenerationRow,
  signal: AbortSignal | undefined,
): Promise<void> {
  const { chunks, ...documents } = await workspace.catalog.read((db) =>
    readCoverage(db, generation),
  )
  assertCovered(generation.id, documents)
  const held = (await (await workspace.openGeneration(generation).index())?.count(signal)) ?? 0
  if (held >= chunks) return
  throw new JeongbonError(
    'GENERATION_INCOMPLETE',
    `The index of generation ${shortId(generation.id)} holds ${held} of ${chunks} passages.`,
    { hint: 'Run `jeongbon check --repair`.' },
  )
}

function assertCovered(id: string, { covered, total }: GenerationSummary['documents']): void {
  if (covered === total) return
  throw new JeongbonError(
    'GENERATION_INCOMPLETE',
    `Generation ${shortId(id)} holds ${covered} of ${total} documents.`,
    {
      hint: 'Run `jeongbon generations build` to finish it, or `jeongbon runs retry` for what has failed.',
    },
  )
}

async function commit(
  workspace: Workspace,
  db: Database,
  { tenant, id }: GenerationRow,
  { allowIncomplete, allowWorse }: Options,
): Promise<string | null> {
  const retained = await readRetained(db, tenant)
  const { serving } = retained
  if (serving.id === id) return null
  const summary = await summariseGeneration(db, workspace.config, named(retained, id))
  if (!allowIncomplete) assertCovered(id, summary.documents)
  if (!allowWorse && summary.verdict === 'worse') {
    throw new JeongbonError(
      'GENERATION_WORSE',
      `Generation ${shortId(id)} scored worse than the serving one when they were compared.`,
      { hint: 'Retire it, or switch anyway with --force.' },
    )
  }

  await serveGeneration(db, { tenant, id }, Math.max(workspace.now(), (serving.served_at ?? 0) + 1))
  // Only the serving generation activates, and this one may have passed these before it served.
  const staged = await db
    .selectFrom('documents')
    .select('source_key')
    .where('tenant', '=', tenant)
    .where('staged', '=', 1)
    .execute()
  const sourceKeys = staged.map((row) => row.source_key)
  await enqueue(db, tenant, sourceKeys, { generation: id })
  return serving.id
}

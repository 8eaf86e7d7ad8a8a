import { readGenerations, readServingGeneration } from '../catalog/generations.js'
import type { GenerationRow } from '../catalog/tables.js'
import type { Database } from '../catalog/types.js'
import type { Config } from '../config/schema.js'
import { JeongbonError, UsageError } from '../support/errors.js'
import { findByPrefix } from '../support/prefix.js'
import { changedSections, parseGenerationSettings } from '../workspace/generation-settings.js'

export interface Retained {
  readonly serving: GenerationRow
  /** The one that served last comes first. */
  readonly others: readonly GenerationRow[]
}

export async function readRetained(db: Database, tenant: string): Promise<Retained> {
  const serving = await readServingGeneration(db, tenant)
  if (!serving) {
    throw new JeongbonError('GENERATION_NOT_FOUND', `The tenant "${tenant}" is empty.`, {
      hint: 'Its first `jeongbon sync` makes a generation from the configuration.',
    })
  }
  const others = (await readGenerations(db, tenant)).filter(({ id }) => id !== serving.id)
  return { serving, others }
}

/** The generation that a person means by the start of its id. */
export function named({ serving, others }: Retained, prefix: string): GenerationRow {
  const hint = 'Use an id that `jeongbon generations` shows.'
  const found = findByPrefix([serving, ...others], prefix, 'generation', hint)
  if (found) return found
  throw new JeongbonError('GENERATION_NOT_FOUND', `No generation has the id "${prefix}".`, { hint })
}

export function isConfigured(generation: GenerationRow, config: Config): boolean {
  return changedSections(parseGenerationSettings(generation.settings), config).length === 0
}

/**
 * The one that the configuration asks for, or else the newest that has never served. Repeating a
 * switch must not lead back to the generation that it replaced.
 */
export function upcoming({ serving, others }: Retained, config: Config): GenerationRow | undefined {
  const newest = others.toSorted((left, right) => right.created_at - left.created_at)
  if (isConfigured(serving, config)) {
    return newest.find((row) => row.served_at === null && isConfigured(row, config))
  }
  const configured = newest.find((row) => isConfigured(row, config))
  if (configured) return configured
  throw new UsageError('GENERATION_CHANGED', 'No generation has the configured settings.', {
    hint: 'Run `jeongbon generations build` first, or name a generation.',
  })
}

export function previous({ others }: Retained): GenerationRow {
  const found = others.find((row) => row.served_at !== null)
  if (found) return found
  throw new JeongbonError('GENERATION_NOT_FOUND', 'No earlier generation is retained.', {
    hint: 'Change the configuration and run `jeongbon generations build`, or name a generation.',
  })
}

// The labelled sets that the benchmarks of search, and the ranker's training, read.
import { mkdirSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { loadConfig } from '../../src/config/load.js'
import type { Settings } from '../../src/config/schema.js'
import { loadQuestions } from '../../src/evaluation/questions.js'
import { sha256 } from '../../src/identity/hash.js'
import { Jeongbon } from '../../src/library/jeongbon.js'
import { packageFile } from '../../src/support/package-file.js'
import { type Dependencies, Workspace } from '../../src/workspace/workspace.js'
import { readNeeds } from '../../training/query-model/needs.js'
import { rememberingEmbedder } from './remembering.js'

const OFFICES = ['office-qa', 'factory', 'public-body', 'start-up', 'hospital']
export const READER = { tenant: 'default', principals: [] }

export interface LabelledQuery {
  readonly text: string
  readonly relevant: Record<string, number>
  /** For an office: the spellings of the facts, one of which the right passage holds. */
  readonly facts?: readonly string[]
}

/** The set whose documents this one asks about. */
const corpusOf = (set: string): string =>
  ['employee-questions', 'held-out-articles'].includes(set) ? 'kr-law-issues' : set

/** The questions that have an answer. A follow-up is searched for after its earlier questions. */
export async function readQueries(corpora: string, set: string): Promise<LabelledQuery[]> {
  if (set === 'held-out-articles') {
    return readNeeds().flatMap(({ article, heldOut }) =>
      article ? heldOut.map((text) => ({ text, relevant: { [article]: 1 } })) : [],
    )
  }
  if (OFFICES.includes(set)) {
    const lines = readFileSync(packageFile(`data/offices/${set}/questions.jsonl`), 'utf8').trim()
    return lines
      .split('\n')
      .map((line) => JSON.parse(line))
      .filter(({ documents }) => documents.length > 0)
      .map(({ history, text, documents, must }) => ({
        text: [...history, text].join(' '),
        relevant: Object.fromEntries(documents.map((document) => [document, 1])),
        facts: must.flat(),
      }))
  }
  const path = join(corpora, set, set === 'easylaw' ? 'questions.jsonl' : '')
  return (await loadQuestions(path)).questions.filter(({ relevant }) => Object.keys(relevant)[0])
}

export function isRightPassage(
  { relevant, facts }: LabelledQuery,
  passage: { document: string; headingPath: readonly string[]; text: string },
): boolean {
  const unspaced = (text: string) => text.replace(/\s/g, '')
  const text = unspaced([...passage.headingPath, passage.text].join(''))
  return (
    passage.document in relevant && (facts?.some((one) => text.includes(unspaced(one))) ?? true)
  )
}

/** Splits questions in two by the document that answers them. */
export function halfOf({ relevant }: LabelledQuery): 0 | 1 {
  return Number.parseInt(sha256(Object.keys(relevant)[0]).charAt(0), 16) % 2 ? 1 : 0
}

/** Opens the set's documents, which are synced into a folder of their own under `data`. */
export async function openSet(
  corpora: string,
  data: string,
  set: string,
  settings: Settings = {},
  dependencies: Partial<Dependencies> = {},
): Promise<Workspace> {
  const { env } = process
  const corpus = corpusOf(set)
  mkdirSync(data, { recursive: true })
  const workspace = await Workspace.open({
    folder: resolve(data, corpus),
    config: loadConfig(settings, env),
    context: { env },
    dependencies: { openEmbedder: rememberingEmbedder(join(data, 'queries.tsv')), ...dependencies },
  })
  const jeongbon = new Jeongbon(workspace)
  if (!(await jeongbon.status()).generation) {
    const path = OFFICES.includes(set)
      ? packageFile(`data/offices/${set}/docs`)
      : set === 'easylaw'
        ? join(corpora, set, 'corpus.jsonl')
        : (await loadQuestions(join(corpora, corpus))).corpus
    await jeongbon.sync({ path, name: 'corpus' })
  }
  return workspace
}

/** The default embedder under another name, whose vectors the query model then leaves alone. */
export function asAnotherEmbedder(data: string): Partial<Dependencies> {
  const open = rememberingEmbedder(join(data, 'queries.tsv'))
  return {
    async openEmbedder(...args) {
      const embedder = await open(...args)
      return { ...embedder, identity: { ...embedder.identity, weights: 'another' } }
    },
  }
}

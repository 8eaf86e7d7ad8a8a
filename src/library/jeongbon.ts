import { type ActiveChunk, type ChunksOptions, listChunks } from '../search/chunks.js'
import type { CitationOptions, OpenedCitation } from '../search/citation.js'
import type { FilterField } from '../search/filter-fields.js'
import type { ScopeOptions } from '../search/scope.js'
import { type SearchOptions, search } from '../search/search.js'
import type { SearchResult } from '../search/types.js'
import type { Status } from '../workspace/status.js'
import type { Workspace } from '../workspace/workspace.js'
import { Answers } from './answers.js'
import { type Answer, type AskOptions, ask } from './ask.js'
import { Documents } from './documents.js'
import { Editions } from './editions.js'
import type { EvaluateOptions, Evaluation } from './evaluate.js'
import { Generations } from './generations.js'
import { Keys } from './keys.js'
import { Maintenance } from './maintenance.js'
import { Qa } from './qa.js'
import { Services } from './services.js'
import type { SyncOptions, SyncReport, WatchOptions } from './sync.js'
import { type TenantOptions, tenantOf } from './tenant.js'
import type { TuneOptions, Tuning } from './tune.js'

/**
 * One catalog with its indexes and models. Calls may overlap, here and in other processes.
 * Whatever a search does not need loads on first use, since a command waits for every import.
 */
export class Jeongbon {
  readonly answers: Answers
  readonly documents: Documents
  readonly editions: Editions
  readonly generations: Generations
  readonly keys: Keys
  readonly maintenance: Maintenance
  readonly qa: Qa
  readonly services: Services
  readonly #workspace: Workspace

  constructor(workspace: Workspace) {
    this.#workspace = workspace
    this.answers = new Answers(workspace)
    this.documents = new Documents(workspace)
    this.editions = new Editions(workspace)
    this.generations = new Generations(workspace)
    this.keys = new Keys(workspace)
    this.maintenance = new Maintenance(workspace)
    this.qa = new Qa(workspace)
    this.services = new Services(workspace)
  }

  /** Brings the catalog in line with a source. A document that fails is in the report's failures. */
  async sync(options: SyncOptions = {}): Promise<SyncReport> {
    const { sync } = await import('./sync.js')
    return sync(this.#workspace, options)
  }

  /** Syncs now and after every change, until the signal aborts. */
  async watch(options: WatchOptions = {}): Promise<void> {
    const { watch } = await import('./sync.js')
    return watch(this.#workspace, options)
  }

  async search(query: string, options: SearchOptions): Promise<SearchResult> {
    return search(this.#workspace, query, { ...options })
  }

  async ask(question: string, options: AskOptions): Promise<Answer> {
    return ask(this.#workspace, question, { ...options })
  }

  chunks(options: ChunksOptions): AsyncIterable<ActiveChunk> {
    return listChunks(this.#workspace, { ...options })
  }

  /** Opens a hit or a citation. What is amended, deleted or forbidden is simply not found. */
  async openCitation(chunkId: string, options: CitationOptions): Promise<OpenedCitation> {
    const { openCitation } = await import('../search/citation.js')
    return openCitation(this.#workspace, chunkId, { ...options })
  }

  /** The metadata that this reader can filter by. */
  async filterFields(options: ScopeOptions): Promise<FilterField[]> {
    const { readFilterFields } = await import('../search/filter-fields.js')
    return readFilterFields(this.#workspace, { ...options })
  }

  async status(options: TenantOptions = {}): Promise<Status> {
    const { readStatus } = await import('../workspace/status.js')
    return readStatus(this.#workspace, tenantOf(options))
  }

  /** Scores retrieval on a BEIR folder or a JSONL file of questions. */
  async evaluate(path: string, options: EvaluateOptions): Promise<Evaluation> {
    const { evaluate } = await import('./evaluate.js')
    return evaluate(this.#workspace, path, options)
  }

  /** Fits the fusion weight and the abstention threshold to such questions, cross-validated. */
  async tune(path: string, options: TuneOptions): Promise<Tuning> {
    const { tune } = await import('./tune.js')
    return tune(this.#workspace, path, options)
  }

  close(): Promise<void> {
    return this.#workspace.close()
  }
}

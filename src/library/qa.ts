import type { Calibration } from '../answers/gate/calibrate.js'
import type { GateThresholds } from '../answers/gate/stored-thresholds.js'
import type { Changes } from '../answers/verified/review.js'
import type {
  BakeOptions,
  BakeReport,
  QaDraft,
  QaImportReport,
  QaListOptions,
  QaPage,
  VerifiedAnswer,
} from '../answers/verified/types.js'
import type { Workspace } from '../workspace/workspace.js'
import { type TenantOptions, tenantOf } from './tenant.js'

export type { QaEvidence, QaSource, QaState, SwitchedOff } from '../answers/verified/types.js'
export type { BakeReport, QaDraft, QaImportReport, QaPage, VerifiedAnswer }
export type QaCalibration = Calibration & GateThresholds

export interface ReviewOptions extends TenantOptions {
  /** Of the answer as the reviewer saw it. If its evidence has changed since, the call fails. */
  readonly evidenceVersion?: string | undefined
}

/** A path, an `s3://` URL, or the file's bytes. */
type File = string | Uint8Array

/** Verified answers, as an operator sees them: no call here asks who may read. */
export class Qa {
  readonly #workspace: Workspace

  constructor(workspace: Workspace) {
    this.#workspace = workspace
  }

  /** One page, each answer with the old and the new text of its evidence. */
  async list(options: QaListOptions & TenantOptions = {}): Promise<QaPage> {
    const { scope, listVerified } = await this.#open(options)
    return this.#workspace.catalog.read((db) => listVerified(db, scope, options))
  }

  async get(id: string, options: TenantOptions = {}): Promise<VerifiedAnswer> {
    const { scope, getVerified } = await this.#open(options)
    return this.#workspace.catalog.read((db) => getVerified(db, scope, id))
  }

  /** Rejects with `ANSWER_UNSUPPORTED` unless the evidence bears the answer out. */
  async add(draft: QaDraft, options: TenantOptions = {}): Promise<VerifiedAnswer> {
    const { scope, addVerified } = await this.#open(options)
    return addVerified(scope, draft)
  }

  /** Verifies an answer against what its clauses say now. The result may have a new id. */
  async approve(id: string, options: ReviewOptions = {}): Promise<VerifiedAnswer> {
    return this.edit(id, {}, options)
  }

  /** As `approve`, with another question, answer or evidence. */
  async edit(id: string, changes: Changes, options: ReviewOptions = {}): Promise<VerifiedAnswer> {
    const { scope, reviseVerified } = await this.#open(options)
    return reviseVerified(scope, id, { ...changes }, options.evidenceVersion)
  }

  /** It is never given again, unless someone approves it. */
  async retire(id: string, options: TenantOptions = {}): Promise<VerifiedAnswer> {
    const { scope, retireVerified } = await this.#open(options)
    return retireVerified(scope, id)
  }

  /** Reads JSON Lines. A bad row costs the others nothing. `llm: false` spares a configured model. */
  async import(
    file: File,
    options: TenantOptions & { readonly llm?: boolean | undefined } = {},
  ): Promise<QaImportReport> {
    const { scope, importVerified } = await this.#open(options)
    return importVerified(scope, await this.#read(file, options), options)
  }

  /** The live answers, as JSON Lines that `import` reads. */
  async export(options: TenantOptions = {}): Promise<string> {
    const { scope, exportVerified } = await this.#open(options)
    return this.#workspace.catalog.read((db) => exportVerified(db, scope))
  }

  /** Sets the gate's thresholds for the serving embedder from a table of `q1`, `q2` and `same`. */
  async calibrate(file: File, options: TenantOptions = {}): Promise<QaCalibration> {
    const { scope, calibrateGate } = await this.#open(options)
    return calibrateGate(scope, await this.#read(file, options))
  }

  /** Has the chat model write answers for the clauses that have none. Call it again to resume. */
  async bake(options: BakeOptions & TenantOptions = {}): Promise<BakeReport> {
    const { scope, bake } = await this.#open(options)
    return bake(scope, options)
  }

  /** Loads on first use, so that other commands start without it. */
  async #open(options: TenantOptions) {
    const verified = await import('../answers/verified/index.js')
    const scope = await verified.operatorScope(this.#workspace, tenantOf(options), options.signal)
    return { ...verified, scope }
  }

  async #read(file: File, { signal }: TenantOptions): Promise<Uint8Array> {
    if (typeof file !== 'string') return file
    const { readLocation } = await import('../connectors/read-location.js')
    return readLocation(file, this.#workspace.context, { signal })
  }
}

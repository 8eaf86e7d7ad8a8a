import type { Database } from '../../catalog/types.js'
import { embedQuery } from '../../search/legs.js'
import type { Scope } from '../../search/scope.js'
import { unique } from '../../support/collections.js'
import type { Engine } from '../../workspace/engine.js'
import { questionKeyOf } from '../question.js'
import { type Place, placeOf, readAnswers, type Stored, stateOf } from '../verified/evidence.js'
import { readGateStamp } from '../verified/vectors.js'
import { type Decision, decide } from './decide.js'
import { objection } from './guard.js'
import { QuestionIndex } from './question-index.js'
import { readThresholds } from './stored-thresholds.js'
import type { Thresholds } from './thresholds.js'

const CANDIDATES = 5
/** The nearest questions may all be switched off, or not this reader's. */
const DEPTHS = [CANDIDATES, 32, 512]
const KEYWORD_CANDIDATES = 16

/** A verified answer that is live, and that the reader may see. */
export interface Match extends Stored {
  /** Where each piece of its evidence stands now. */
  readonly places: readonly Place[]
}

export interface Consultation extends Decision<Match> {
  /** The question's embedding, if it was asked for. It may have failed. */
  readonly vector?: Promise<Float32Array | undefined> | undefined
}

interface Gate {
  readonly stamp: string
  readonly index: QuestionIndex
  readonly thresholds: Thresholds | undefined
}

export const NO_MATCH: Consultation = { path: 'gate_rag', similarity: null }

const gates = new WeakMap<Engine, Gate>()

export async function consultGate(scope: Scope, asked: string): Promise<Consultation> {
  const { workspace, engine, signal } = scope
  if (!engine) return NO_MATCH
  const visible = (keys: readonly string[]) =>
    workspace.catalog.read((db) => readVisible(db, scope, keys))
  const { equal, gate } = await workspace.catalog.read(async (db) => {
    const stamp = await readGateStamp(db, engine.tenant)
    if (!stamp) return {}
    const [key, kept] = [questionKeyOf(asked), gates.get(engine)]
    if (kept?.stamp === stamp && !kept.index.questions.has(key)) return { gate: kept }
    // Before the index, so that a one-shot command need not load it.
    const [equal] = await readVisible(db, scope, [key])
    return equal ? { equal } : { gate: await readGate(db, engine, stamp) }
  })
  if (equal) return { path: 'gate_instant', match: equal, similarity: 1 }
  if (!gate || gate.index.questions.size === 0) return NO_MATCH

  const { index, thresholds } = gate
  const vector = index.vectors.size > 0 ? embedQuery(engine, asked, signal) : undefined
  // Search awaits the same promise, and reports its failure.
  const embedded = await vector?.catch(() => undefined)
  if (!embedded) {
    const matches = await visible(index.byKeyword(asked, KEYWORD_CANDIDATES))
    const match = matches.find(({ question }) => !objection(asked, question))
    return { ...NO_MATCH, ...(match && { path: 'gate_hint', match }), vector }
  }

  const similarityOf = (key: string) => index.similarity(key, embedded) ?? -1
  const decideAmong = async (keys: readonly string[]) => {
    const candidates = (await visible(keys))
      .map((match) => ({ ...match, similarity: similarityOf(match.question_key) }))
      .sort((left, right) => right.similarity - left.similarity)
    return decide(asked, candidates, thresholds)
  }
  let decision = NO_MATCH
  for (const depth of DEPTHS) {
    const keys = index.byVector(embedded, depth)
    decision = await decideAmong(keys)
    if (decision.path === 'gate_instant' || keys.length < depth) break
    // Near misses can crowd out the question that was meant, which its words then find.
    if (thresholds && similarityOf(keys.at(-1) ?? '') >= thresholds.top) {
      decision = await decideAmong(unique([...keys, ...index.byKeyword(asked, KEYWORD_CANDIDATES)]))
    }
    if (decision.similarity !== null) break
  }
  return { ...decision, vector }
}

async function readVisible(db: Database, scope: Scope, keys: readonly string[]): Promise<Match[]> {
  const { answers, present } = await readAnswers(db, scope, ['question_key', keys])
  return answers
    .filter((answer) => stateOf(present, answer) === 'live')
    .map((answer) => ({
      ...answer,
      places: answer.evidence.flatMap((row) => placeOf(present, row) ?? []),
    }))
}

async function readGate(db: Database, engine: Engine, stamp: string): Promise<Gate> {
  const kept = gates.get(engine)
  if (kept?.stamp === stamp) return kept
  const index = await QuestionIndex.read(db, engine, kept?.index)
  const gate = { stamp, index, thresholds: await readThresholds(db, engine.generation) }
  gates.set(engine, gate)
  return gate
}

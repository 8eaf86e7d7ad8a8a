// Our own small model, which maps a question towards the wording of rules. It reads the question's
// fragments and, if there is one, the default embedder's vector. See docs/query-model.md.

import { readFileSync } from 'node:fs'
import type { EmbedderIdentity } from '../../identity/types.js'
import { sigmoid } from '../../support/numbers.js'
import { packageFile, unreadablePackageFile } from '../../support/package-file.js'
import { toUnitLength } from '../../support/vectors.js'
import { KNOWN_MODELS } from '../hub/known-models.js'
import { Safetensors } from '../local/safetensors.js'
import { DEFAULT_EMBEDDING } from '../settings.js'
import { fragmentsOf } from './fragments.js'

const FOLDER = 'weights/query-model'
const WORDS_MAX = 30
const CHANCE_MIN = 0.02
/**
 * A question is left alone unless the model knows more than this share of its fragments. The share
 * is about 0.75 for an employee's question, and 0.3 for a scientific claim.
 */
const KNOWN_SHARE_MIN = 0.4

type Layer = (input: Float32Array) => Float32Array

interface Prediction {
  /** The words that the answering rule is likely to use, the likeliest first. */
  readonly words: readonly { readonly word: string; readonly chance: number }[]
  /** The question's vector, moved towards the answering passage. Undefined if it was not moved. */
  readonly vector: Float32Array | undefined
}

/** Whether the model was trained on this embedder's vectors, under its name or from a folder. */
export function readsVectorsOf({ weights, pooling, queryPrefix }: EmbedderIdentity): boolean {
  const known = KNOWN_MODELS.get(DEFAULT_EMBEDDING.model)
  const isSame = weights === known?.commit || weights === known?.folderHash
  return isSame && pooling === 'cls' && queryPrefix === ''
}

export function openQueryModel(): QueryModel {
  let weights: Safetensors | undefined
  try {
    weights = new Safetensors(packageFile(`${FOLDER}/weights.safetensors`))
    return new QueryModel(weights)
  } catch (error) {
    weights?.close()
    throw unreadablePackageFile(FOLDER, error)
  }
}

export type { QueryModel }

class QueryModel {
  readonly #weights: Safetensors
  readonly #words = readFileSync(packageFile(`${FOLDER}/words.txt`), 'utf8')
    .trim()
    .split(/\r?\n/)
  /** Sorted. A fragment's place here is its row of weights. */
  readonly #hashes: Float32Array
  readonly #toState: Layer
  readonly #toWords: Layer
  readonly #toShift: Layer

  constructor(weights: Safetensors) {
    this.#weights = weights
    this.#hashes = weights.values('fragments.hashes')
    this.#toState = this.#layer('vector')
    this.#toWords = this.#layer('words')
    this.#toShift = this.#layer('shift')
  }

  /** `vector` must come from an embedder for which `readsVectorsOf` holds. */
  predict(question: string, vector?: Float32Array): Prediction {
    const fragments = fragmentsOf(question)
    const rows = fragments.map((hash) => placeIn(this.#hashes, hash)).filter((row) => row >= 0)
    // A code, or a question far from office life, would get only what is common in all rules.
    if (rows.length <= KNOWN_SHARE_MIN * fragments.length) return { words: [], vector: undefined }

    // The state is the vector's projection plus the scaled sum of the fragments' rows. Both the
    // words and the vector's shift are read from it.
    const values = this.#weights.rows('fragments.weight', rows)
    const width = values.length / rows.length
    const state = vector ? this.#toState(vector) : new Float32Array(width)
    const scale = 1 / Math.sqrt(fragments.length + 1)
    for (let at = 0; at < values.length; at++) {
      state[at % width] = (state[at % width] as number) + scale * (values[at] as number)
    }

    const words = []
    const logits = this.#toWords(state)
    const logitMin = Math.log(CHANCE_MIN / (1 - CHANCE_MIN))
    for (let at = 0; at < logits.length; at++) {
      const logit = logits[at] as number
      if (logit < logitMin) continue
      words.push({ word: this.#words[at] as string, chance: sigmoid(logit) })
    }
    const moved = vector && this.#toShift(state).map((shift, at) => shift + (vector[at] as number))
    return {
      words: words.sort((left, right) => right.chance - left.chance).slice(0, WORDS_MAX),
      vector: moved && toUnitLength(moved),
    }
  }

  async close(): Promise<void> {
    this.#weights.close()
  }

  #layer(name: string): Layer {
    const weights = this.#weights
    const [outputs = 0, inputs = 0] = weights.shape(`${name}.weight`)
    const matrix = weights.values(`${name}.weight`)
    const bias = weights.has(`${name}.bias`) ? weights.values(`${name}.bias`) : undefined
    return (input) => {
      const output = bias?.slice() ?? new Float32Array(outputs)
      for (let at = 0; at < outputs; at++) {
        output[at] = (output[at] as number) + rowTimes(matrix, at * inputs, input)
      }
      return output
    }
  }
}

/** Four sums at once keep the processor busy. Every layer's width is a multiple of four. */
function rowTimes(matrix: Float32Array, start: number, input: Float32Array): number {
  let a = 0
  let b = 0
  let c = 0
  let d = 0
  for (let at = 0, row = start; at < input.length; at += 4, row += 4) {
    a += (matrix[row] as number) * (input[at] as number)
    b += (matrix[row + 1] as number) * (input[at + 1] as number)
    c += (matrix[row + 2] as number) * (input[at + 2] as number)
    d += (matrix[row + 3] as number) * (input[at + 3] as number)
  }
  return a + b + c + d
}

/** Binary search; -1 if the value is absent. */
function placeIn(sorted: Float32Array, value: number): number {
  let [low, high] = [0, sorted.length]
  while (low < high) {
    const middle = (low + high) >>> 1
    if ((sorted[middle] as number) < value) low = middle + 1
    else high = middle
  }
  return sorted[low] === value ? low : -1
}

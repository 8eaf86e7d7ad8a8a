import type { Safetensors } from '../safetensors.js'
import { type Linear, transpose } from './linear.js'
import { Graph } from './onnx.js'
import { quantise } from './quantise.js'

export type Precision = 'int8' | 'fp32'
/** What a graph returns: the first token's vector, the mean of all, or a relevance logit. */
export type Head = 'cls' | 'mean' | 'logit'

export interface Norm {
  readonly gain: Float32Array
  readonly shift?: Float32Array | undefined
}

/** The parts that every encoder is made of. Values have the shape [1, tokens, width]. */
export class Layers {
  readonly graph = new Graph()
  readonly #weights: Safetensors
  readonly #precision: Precision
  readonly #quantised = new Map<string, string[]>()

  constructor(weights: Safetensors, precision: Precision) {
    this.#weights = weights
    this.#precision = precision
  }

  linear(name: string): Linear {
    const [outputs = 0, inputs = 0] = this.#weights.shape(`${name}.weight`)
    const bias = this.#weights.has(`${name}.bias`)
      ? this.#weights.values(`${name}.bias`)
      : undefined
    return { values: this.#weights.values(`${name}.weight`), inputs, outputs, bias }
  }

  /** The linear layers that one tensor holds side by side. */
  linears(name: string, count: number): Linear[] {
    const { values, inputs, outputs: total, bias } = this.linear(name)
    const outputs = total / count
    return Array.from({ length: count }, (_, part) => ({
      values: values.subarray(part * outputs * inputs, (part + 1) * outputs * inputs),
      bias: bias?.subarray(part * outputs, (part + 1) * outputs),
      inputs,
      outputs,
    }))
  }

  project(value: string, linear: Linear): string {
    if (this.#precision === 'fp32') return this.projectExactly(value, linear)
    const { graph } = this
    const quantised = this.#quantised.get(value) ?? graph.ops('DynamicQuantizeLinear', [value], 3)
    this.#quantised.set(value, quantised)
    return this.#multiply(quantised, linear)
  }

  /** For a value in which a few tokens dwarf the rest, so that one scale would erase the others. */
  projectByToken(value: string, linear: Linear): string {
    if (this.#precision === 'fp32') return this.projectExactly(value, linear)
    const { graph } = this
    const extreme = (type: string) => graph.op(type, [value], { axes: [2] })
    const bounds = [extreme('ReduceMax'), graph.op('Neg', [extreme('ReduceMin')])]
    const largest = graph.op('Max', [...bounds, graph.scalar(1e-12)])
    const scale = graph.op('Div', [largest, graph.scalar(127)])
    const scales = graph.op('Reshape', [scale, graph.integers(-1)])
    const zero = graph.constant(Uint8Array.of(128), [])
    const zeros = graph.op('Expand', [zero, graph.op('Shape', [scales])])
    const bytes = graph.op('QuantizeLinear', [value, scales, zeros], { axis: 1 })
    const product = this.#multiply([bytes, graph.scalar(1), zero], { ...linear, bias: undefined })
    return this.#addBias(graph.op('Mul', [product, scale]), linear)
  }

  projectExactly(value: string, linear: Linear): string {
    const weights = this.graph.constant(transpose(linear.values, linear.inputs), [
      linear.inputs,
      linear.outputs,
    ])
    return this.#addBias(this.graph.op('MatMul', [value, weights]), linear)
  }

  /** The gain and shift of a layer normalisation. */
  norm(name: string): Norm {
    const shift = this.#weights.has(`${name}.bias`)
      ? this.#weights.values(`${name}.bias`)
      : undefined
    return { gain: this.#weights.values(`${name}.weight`), shift }
  }

  normalise(value: string, { gain, shift }: Norm, epsilon: number): string {
    const shifts = this.graph.constant(shift ?? new Float32Array(gain.length))
    const inputs = [value, this.graph.constant(gain), shifts]
    return this.graph.op('LayerNormalization', inputs, { epsilon: { float: epsilon } })
  }

  activate(value: string, name: string | undefined): string {
    const { graph } = this
    if (name === 'silu')
      return graph.op('com.microsoft.QuickGelu', [value], { alpha: { float: 1 } })
    if (name === 'gelu') return graph.op('com.microsoft.Gelu', [value])
    if (name === 'gelu_new' || name === 'gelu_pytorch_tanh') {
      return graph.op('com.microsoft.FastGelu', [value])
    }
    if (name === 'relu') return graph.op('Relu', [value])
    throw new Error(`its activation "${name}" is not supported`)
  }

  attend(query: string, key: string, value: string, heads: number, bias?: string): string {
    const inputs = bias ? [query, key, value, '', '', bias] : [query, key, value]
    return this.graph.op('com.microsoft.MultiHeadAttention', inputs, { num_heads: heads })
  }

  /** The first `count` entries along an axis, or all if there are fewer. */
  first(value: string, count: number, axis = 1): string {
    if (count === Infinity) return value
    const { graph } = this
    return graph.op('Slice', [
      value,
      graph.integers(0),
      graph.integers(count),
      graph.integers(axis),
    ])
  }

  pool(value: string, kind: 'cls' | 'mean'): string {
    return kind === 'cls'
      ? this.first(value, 1)
      : this.graph.op('ReduceMean', [value], { axes: [1] })
  }

  /** `quantised` names the input's bytes, their scale and their zero. */
  #multiply(quantised: readonly string[], linear: Linear): string {
    const { graph } = this
    const [input, scale, zero] = quantised as [string, string, string]
    const { bytes, scales } = quantise(linear)
    const weights = graph.constant(bytes, [linear.inputs, linear.outputs])
    const inputs = [input, weights, scale, graph.constant(scales), zero]
    if (linear.bias) inputs.push('', graph.constant(linear.bias))
    return graph.op('com.microsoft.MatMulIntegerToFloat', inputs)
  }

  #addBias(value: string, { bias }: Linear): string {
    return bias ? this.graph.op('Add', [value, this.graph.constant(bias)]) : value
  }
}

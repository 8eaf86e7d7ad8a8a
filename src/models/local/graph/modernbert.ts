import { setImmediate as nextTurn } from 'node:timers/promises'
import type { ModelConfig } from '../config.js'
import type { Safetensors } from '../safetensors.js'
import { type Head, Layers, type Norm, type Precision } from './layers.js'
import {
  absorb,
  interleaved,
  type Linear,
  readingRotated,
  rotation,
  writingRotated,
} from './linear.js'
import { ELEMENT_TYPES, type Graph } from './onnx.js'

/**
 * The attention bias that hides a token: its weight becomes too small to change a float sum. Any
 * lower, and that weight is a subnormal number, which halves attention's speed on Intel CPUs.
 */
const HIDDEN_BIAS = -64

export async function modernBertGraph(
  config: ModelConfig,
  weights: Safetensors,
  head: Head,
  precision: Precision,
): Promise<Graph> {
  const { hidden_size: width, num_attention_heads: heads, norm_eps: epsilon = 1e-5 } = config
  const headWidth = width / heads
  const layers = new Layers(weights, precision)
  const { graph } = layers
  const embeddings = graph.input('embeddings', 'float32', [1, 'tokens', width])
  const positionIds = graph.input('position_ids', 'int64', [1, 'tokens'])
  const positions = graph.op('Cast', [positionIds], { to: ELEMENT_TYPES.float32 })
  const column = graph.op('Transpose', [positions])

  const { rope_parameters: rope, global_rope_theta = 160_000, local_rope_theta } = config
  const positioner = (theta: number) => positionEncoder(graph, column, theta, heads, headWidth)
  const placeGlobal = positioner(rope?.full_attention?.rope_theta ?? global_rope_theta)
  const placeLocal = positioner(
    rope?.sliding_attention?.rope_theta ?? local_rope_theta ?? global_rope_theta,
  )
  const reach = (config.local_attention ?? 128) >> 1
  const window = windowBias(graph, positions, column, reach)
  const pooling = head === 'logit' ? (config.classifier_pooling ?? 'cls') : head

  // A few channels hold values so large that one byte cannot serve both them and the rest. The
  // hidden state is therefore kept rotated, and the weights that read and write it are to match.
  const plain = { gain: new Float32Array(width).fill(1) }
  const normalise = (value: string, name: string) =>
    layers.normalise(value, layers.norm(name), epsilon)
  const reading = (name: string, count: number, { gain, shift }: Norm) =>
    layers.linears(name, count).map((linear) => readingRotated(absorb(linear, gain, shift)))
  const writing = (name: string) => writingRotated(layers.linear(name))

  let hidden = layers.projectExactly(normalise(embeddings, 'embeddings.norm'), rotation(width))
  for (const [index, { isLocal, tokensIn, tokensOut }] of plan(config, reach, pooling).entries()) {
    const name = `layers.${index}`
    const place = isLocal ? placeLocal : placeGlobal
    const norm = index === 0 ? plain : layers.norm(`${name}.attn_norm`)
    const [toQuery, toKey, toValue] = reading(`${name}.attn.Wqkv`, 3, norm) as Triple
    const normal = index === 0 ? hidden : layers.normalise(hidden, plain, epsilon)
    const attended = layers.attend(
      place(layers.project(layers.first(normal, tokensOut), interleaved(toQuery, headWidth))),
      place(layers.project(normal, interleaved(toKey, headWidth))),
      layers.project(normal, toValue),
      heads,
      isLocal ? layers.first(layers.first(window, tokensOut, 2), tokensIn, 3) : undefined,
    )
    const mixed = layers.project(attended, writing(`${name}.attn.Wo`))
    hidden = graph.op('Add', [layers.first(hidden, tokensOut), mixed])

    const [toGate, toInner] = reading(`${name}.mlp.Wi`, 2, layers.norm(`${name}.mlp_norm`)) as [
      Linear,
      Linear,
    ]
    const input = layers.normalise(hidden, plain, epsilon)
    const gate = layers.activate(layers.project(input, toGate), config.hidden_activation)
    const inner = graph.op('Mul', [gate, layers.project(input, toInner)])
    const output = layers.projectByToken(inner, writing(`${name}.mlp.Wo`))
    hidden = graph.op('Add', [hidden, output])
    await nextTurn()
  }

  let output = layers.pool(
    normalise(layers.projectExactly(hidden, rotation(width)), 'final_norm'),
    pooling,
  )
  if (head === 'logit') {
    output = layers.projectExactly(output, layers.linear('head.dense'))
    output = layers.activate(output, config.classifier_activation)
    output = normalise(output, 'head.norm')
    output = layers.projectExactly(output, layers.linear('classifier'))
  }
  graph.output('output', output, [1, 1, 'outputs'])
  return graph
}

type Triple = [Linear, Linear, Linear]

/**
 * How many leading tokens each layer reads and must compute. When only the first token is pooled,
 * the last layers can leave out every token that is too far away to reach it.
 */
function plan(config: ModelConfig, reach: number, pooling: 'cls' | 'mean') {
  const steps = []
  let tokensOut = pooling === 'cls' ? 1 : Infinity
  for (let index = config.num_hidden_layers - 1; index >= 0; index--) {
    const isLocal = config.layer_types
      ? config.layer_types[index] === 'sliding_attention'
      : index % (config.global_attn_every_n_layers ?? 3) > 0
    const tokensIn = isLocal ? tokensOut + reach : Infinity
    steps.unshift({ isLocal, tokensIn, tokensOut })
    tokensOut = tokensIn
  }
  return steps
}

/** With each pair of channels side by side, all heads turn as one, which is much quicker. */
function positionEncoder(
  graph: Graph,
  column: string,
  theta: number,
  heads: number,
  headWidth: number,
) {
  const length = headWidth / 2
  const frequencies = Float32Array.from({ length }, (_, at) => theta ** (-at / length))
  const angles = graph.op('Mul', [column, graph.constant(frequencies)])
  const table = (type: string) =>
    graph.op('Tile', [graph.op(type, [angles]), graph.integers(1, heads)])
  const tables = [graph.integers(0), table('Cos'), table('Sin')]
  return (value: string) =>
    graph.op('com.microsoft.RotaryEmbedding', [value, ...tables], { interleaved: 1 })
}

/** Added to attention scores, it hides the tokens that are more than `reach` places away. */
function windowBias(graph: Graph, positions: string, column: string, reach: number): string {
  const distance = graph.op('Abs', [graph.op('Sub', [column, positions])])
  const excess = graph.op('Sub', [distance, graph.scalar(reach)])
  const isOutside = graph.op('Clip', [excess, graph.scalar(0), graph.scalar(1)])
  const bias = graph.op('Mul', [isOutside, graph.scalar(HIDDEN_BIAS)])
  return graph.op('Unsqueeze', [bias, graph.integers(0, 1)])
}

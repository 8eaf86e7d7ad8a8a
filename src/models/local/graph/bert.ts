import { setImmediate as nextTurn } from 'node:timers/promises'
import { firstPosition, type ModelConfig } from '../config.js'
import type { Safetensors } from '../safetensors.js'
import { type Head, Layers, type Precision } from './layers.js'
import { absorb } from './linear.js'
import type { Graph } from './onnx.js'

interface Hidden {
  readonly value: string
  /** `value` over `sizes`: its channels are about equally large, so one byte serves them all. */
  readonly levelled: string
  readonly sizes: Float32Array
}

/** BERT, RoBERTa and XLM-RoBERTa, which differ in their first position and the head's names. */
export async function bertGraph(
  config: ModelConfig,
  weights: Safetensors,
  head: Head,
  precision: Precision,
): Promise<Graph> {
  const { hidden_size: width, num_hidden_layers: depth, layer_norm_eps: epsilon = 1e-12 } = config
  if ((config.position_embedding_type ?? 'absolute') !== 'absolute') {
    throw new Error(`its ${config.position_embedding_type} positions are not supported`)
  }
  const layers = new Layers(weights, precision)
  const { graph } = layers
  const addAndNormalise = (residual: string, value: string, name: string): Hidden => {
    const norm = layers.norm(`${name}.LayerNorm`)
    const normal = layers.normalise(graph.op('Add', [residual, value]), norm, epsilon)
    const sizes = norm.gain.map((gain, at) => Math.hypot(gain, norm.shift?.[at] ?? 0) + 1e-3)
    const levelled = graph.op('Mul', [normal, graph.constant(sizes.map((size) => 1 / size))])
    return { value: normal, levelled, sizes }
  }
  const read = ({ levelled, sizes }: Hidden, name: string) =>
    layers.project(levelled, absorb(layers.linear(name), sizes))
  const lookUp = (input: string, table: string, firstRow: number) => {
    const rows = weights.values(`embeddings.${table}.weight`).subarray(firstRow * width)
    const ids = graph.input(input, 'int64', [1, 'tokens'])
    return graph.op('Gather', [graph.constant(rows, [rows.length / width, width]), ids])
  }

  const places = graph.op('Add', [
    lookUp('position_ids', 'position_embeddings', firstPosition(config)),
    lookUp('token_type_ids', 'token_type_embeddings', 0),
  ])
  const embeddings = graph.input('embeddings', 'float32', [1, 'tokens', width])
  let hidden = addAndNormalise(embeddings, places, 'embeddings')

  for (let index = 0; index < depth; index++) {
    const name = `encoder.layer.${index}`
    const count = index === depth - 1 && head !== 'mean' ? 1 : Infinity
    const asking = { ...hidden, levelled: layers.first(hidden.levelled, count) }
    const attended = layers.attend(
      read(asking, `${name}.attention.self.query`),
      read(hidden, `${name}.attention.self.key`),
      read(hidden, `${name}.attention.self.value`),
      config.num_attention_heads,
    )
    const mixed = layers.project(attended, layers.linear(`${name}.attention.output.dense`))
    hidden = addAndNormalise(layers.first(hidden.value, count), mixed, `${name}.attention.output`)

    const inner = layers.activate(read(hidden, `${name}.intermediate.dense`), config.hidden_act)
    const output = layers.projectByToken(inner, layers.linear(`${name}.output.dense`))
    hidden = addAndNormalise(hidden.value, output, `${name}.output`)
    await nextTurn()
  }

  let output = layers.pool(hidden.value, head === 'mean' ? 'mean' : 'cls')
  if (head === 'logit') {
    const isBert = config.model_type === 'bert'
    const dense = layers.linear(isBert ? 'pooler.dense' : 'classifier.dense')
    const classifier = layers.linear(isBert ? 'classifier' : 'classifier.out_proj')
    output = graph.op('Tanh', [layers.projectExactly(output, dense)])
    output = layers.projectExactly(output, classifier)
  }
  graph.output('output', output, [1, 1, 'outputs'])
  return graph
}

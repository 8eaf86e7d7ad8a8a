import { setImmediate as nextTurn } from 'node:timers/promises'
import { firstPosition, type ModelConfig } from '../config.js'
import type { Safetensors } from '../safetensors.js'
import { type Head, Layers, type Precision } from './layers.js'
import type { Graph } from './onnx.js'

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
  const project = (value: string, name: string) => layers.project(value, layers.linear(name))
  const addAndNormalise = (residual: string, value: string, name: string) =>
    layers.normalise(graph.op('Add', [residual, value]), `${name}.LayerNorm`, epsilon)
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
    const needed = index === depth - 1 && head !== 'mean' ? layers.first(hidden, 1) : hidden
    const attended = layers.attend(
      project(needed, `${name}.attention.self.query`),
      project(hidden, `${name}.attention.self.key`),
      project(hidden, `${name}.attention.self.value`),
      config.num_attention_heads,
    )
    const mixed = project(attended, `${name}.attention.output.dense`)
    hidden = addAndNormalise(needed, mixed, `${name}.attention.output`)

    const inner = layers.activate(project(hidden, `${name}.intermediate.dense`), config.hidden_act)
    const output = layers.projectByToken(inner, layers.linear(`${name}.output.dense`))
    hidden = addAndNormalise(hidden, output, `${name}.output`)
    await nextTurn()
  }

  let output = layers.pool(hidden, head === 'mean' ? 'mean' : 'cls')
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

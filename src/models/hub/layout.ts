import { join } from 'node:path'
import { readJsonIfPresent } from './cache.js'

export const SAFETENSORS = 'model.safetensors'
const ONNX_FILES = [
  'onnx/model.onnx',
  'model.onnx',
  'onnx/model_quantized.onnx',
  'model_quantized.onnx',
]

/** The values of `model_type` for which we write the graph ourselves. */
const ARCHITECTURES = ['modernbert', 'bert', 'roberta', 'xlm-roberta']

export const REQUIRED_FILES = ['config.json', 'tokenizer.json']
export const OPTIONAL_FILES = [
  'modules.json',
  '1_Pooling/config.json',
  'sentence_bert_config.json',
  'config_sentence_transformers.json',
]

/**
 * The weights to run, then any file that they keep their data in. The folder already holds
 * config.json; `has` tells whether the model has a file.
 */
export async function chooseWeights(
  folder: string,
  has: (name: string) => Promise<boolean>,
): Promise<string[]> {
  const type = readJsonIfPresent<{ model_type?: string }>(join(folder, 'config.json'))?.model_type
  if (ARCHITECTURES.includes(type ?? '') && (await has(SAFETENSORS))) return [SAFETENSORS]
  for (const name of ONNX_FILES) {
    if (await has(name)) return (await has(`${name}_data`)) ? [name, `${name}_data`] : [name]
  }
  throw new Error(
    `it is of type "${type}", and has neither ${ONNX_FILES[0]} nor a ${SAFETENSORS} of one of ` +
      `the types ${ARCHITECTURES.join(', ')}`,
  )
}

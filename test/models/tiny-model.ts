import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'

const WIDTH = 16
const PIECES = ['[UNK]', '[CLS]', '[SEP]', 'annual', 'leave', 'days']

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'jeongbon-models-'))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  return folder
}

export function writeFiles(files: Record<string, Buffer | string>, folder = scratchFolder()) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), content)
  }
  return folder
}

export function safetensorsOf(tensors) {
  const header = {}
  let end = 0
  const data = Object.entries<{ dtype; shape; values }>(tensors).map(([name, tensor]) => {
    const { dtype, shape, values } = tensor
    header[name] = { dtype, shape, data_offsets: [end, end + values.byteLength] }
    end += values.byteLength
    return Buffer.from(values.buffer)
  })
  const json = Buffer.from(JSON.stringify(header))
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(json.length)).buffer), json, ...data])
}

/** The files of a one-layer BERT with arbitrary weights, for tests of everything but quality. */
export function tinyModel({ seed = 1, config = {} } = {}): Record<string, Buffer> {
  const tensors = {}
  let at = 0
  const add = (name, ...shape) => {
    const length = shape.reduce((product, size) => product * size)
    const values = Float32Array.from({ length }, () => Math.sin(seed * (at++) ** 2))
    tensors[name] = { dtype: 'F32', shape, values }
  }
  add('embeddings.word_embeddings.weight', PIECES.length, WIDTH)
  add('embeddings.position_embeddings.weight', 64, WIDTH)
  add('embeddings.token_type_embeddings.weight', 2, WIDTH)
  for (const name of ['embeddings', 'encoder.layer.0.attention.output', 'encoder.layer.0.output']) {
    add(`${name}.LayerNorm.weight`, WIDTH)
  }
  const attention = ['self.query', 'self.key', 'self.value', 'output.dense']
  for (const name of [
    ...attention.map((part) => `attention.${part}`),
    'intermediate.dense',
    'output.dense',
  ]) {
    add(`encoder.layer.0.${name}.weight`, WIDTH, WIDTH)
  }

  const json = (value) => Buffer.from(JSON.stringify(value))
  return {
    'config.json': json({
      model_type: 'bert',
      hidden_size: WIDTH,
      hidden_act: 'gelu',
      num_hidden_layers: 1,
      num_attention_heads: 2,
      max_position_embeddings: 64,
      ...config,
    }),
    'tokenizer.json': json({
      added_tokens: PIECES.slice(0, 3).map((content, id) => ({ id, content, special: true })),
      normalizer: null,
      pre_tokenizer: { type: 'BertPreTokenizer' },
      post_processor: { type: 'BertProcessing', cls: ['[CLS]', 1], sep: ['[SEP]', 2] },
      model: {
        type: 'WordPiece',
        unk_token: '[UNK]',
        continuing_subword_prefix: '##',
        vocab: Object.fromEntries(PIECES.map((piece, id) => [piece, id])),
      },
    }),
    'model.safetensors': safetensorsOf(tensors),
  }
}

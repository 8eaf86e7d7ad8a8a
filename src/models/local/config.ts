import { join } from 'node:path'
import { readJsonIfPresent } from '../hub/cache.js'

/** Attention's memory grows with the square of this; `tokensMax` raises it. */
const TOKENS_MAX_DEFAULT = 1024

/** The fields of config.json that we read, under their own names. */
export interface ModelConfig {
  readonly model_type: string
  readonly architectures?: readonly string[]
  readonly hidden_size: number
  readonly num_hidden_layers: number
  readonly num_attention_heads: number
  readonly max_position_embeddings?: number
  readonly pad_token_id?: number
  readonly type_vocab_size?: number
  readonly position_embedding_type?: string
  readonly hidden_act?: string
  readonly layer_norm_eps?: number
  readonly hidden_activation?: string
  readonly norm_eps?: number
  readonly local_attention?: number
  readonly global_attn_every_n_layers?: number
  readonly layer_types?: readonly string[]
  readonly global_rope_theta?: number
  readonly local_rope_theta?: number | null
  readonly rope_parameters?: Readonly<Record<string, { rope_theta?: number }>>
  readonly classifier_pooling?: 'cls' | 'mean'
  readonly classifier_activation?: string
}

export function readConfig(folder: string): ModelConfig {
  return readJsonIfPresent<ModelConfig>(join(folder, 'config.json')) as ModelConfig
}

/** RoBERTa and its kin count positions from just after the padding token's id. */
export function firstPosition({ model_type, pad_token_id = 1 }: ModelConfig): number {
  return /roberta|camembert|mpnet/.test(model_type) ? pad_token_id + 1 : 0
}

export function chooseTokensMax(folder: string, config: ModelConfig, wanted: number | undefined) {
  const positions = (config.max_position_embeddings ?? 512) - firstPosition(config)
  if (wanted && wanted > positions) {
    throw new Error(`it reads ${positions} tokens at most, and tokensMax is ${wanted}`)
  }
  const trained = readJsonIfPresent<{ max_seq_length?: number }>(
    join(folder, 'sentence_bert_config.json'),
  )
  return wanted ?? Math.min(trained?.max_seq_length ?? positions, positions, TOKENS_MAX_DEFAULT)
}

/** Refuses a classifier, and a model that does more to its vectors than pool and normalise them. */
export function assertEmbedder(folder: string, { architectures = [] }: ModelConfig): void {
  if (architectures.some((name) => name.endsWith('ForSequenceClassification'))) {
    throw new Error('it is a reranker or classifier, not an embedder')
  }
  const modules = readJsonIfPresent<{ type: string }[]>(join(folder, 'modules.json')) ?? []
  const other = modules.find(({ type }) => !/\.(Transformer|Pooling|Normalize)$/.test(type))
  if (other) throw new Error(`its module ${other.type} is not supported`)
}

export function readPooling(folder: string): 'cls' | 'mean' | undefined {
  const pooling = readJsonIfPresent<Record<string, unknown>>(join(folder, '1_Pooling/config.json'))
  if (!pooling) return undefined
  const mode =
    pooling.pooling_mode ??
    Object.keys(pooling)
      .filter((key) => key.startsWith('pooling_mode_') && pooling[key])
      .map((key) => key.replace(/^pooling_mode_|_tokens?$/g, ''))
      .join(' and ')
  if (mode !== 'cls' && mode !== 'mean') throw new Error(`its pooling (${mode}) is not supported`)
  return mode
}

export function readPrefixes(folder: string, model: string): { query: string; passage: string } {
  const file = join(folder, 'config_sentence_transformers.json')
  const prompts = readJsonIfPresent<{ prompts?: Record<string, string> }>(file)?.prompts ?? {}
  // The e5 models need their prefixes, but name them only on their model cards.
  const isE5 = /\be5-(small|base|large)(?![^/\\]*instruct)/i.test(model)
  return {
    query: prompts.query || (isE5 ? 'query: ' : ''),
    passage: prompts.document || prompts.passage || (isE5 ? 'passage: ' : ''),
  }
}

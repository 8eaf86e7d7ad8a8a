import { DEFAULT_EMBEDDING, MMARCO_MODEL } from '../settings.js'

interface KnownModel {
  readonly commit: string
  /** What stands for the weights when the same files are given as a folder. */
  readonly folderHash?: string
  /** Every file that is needed, with the hub's digest of it: SHA-256, or a git blob id. */
  readonly files: Readonly<Record<string, { digest: string; bytes: number }>>
  readonly terms: string
}

/** The models that the docs name, pinned so that no hub or mirror can change them. */
export const KNOWN_MODELS: ReadonlyMap<string, KnownModel> = new Map<string, KnownModel>([
  [
    DEFAULT_EMBEDDING.model,
    {
      commit: 'd0638e6c9b1f30388df3fd3187951b547c422883',
      folderHash: 'a792d3f609fb74232765313029b12c0960f179a51d9e6de1a3a1d04c7dc6b933',
      files: {
        'config.json': { digest: '774645fd28bb27f79c33a67f7051256ed2fa9a09', bytes: 1216 },
        '1_Pooling/config.json': { digest: '95356aec72a5451eb362f23b30543efa547221e2', bytes: 313 },
        'tokenizer.json': {
          digest: '4f2842d568e2724370aec203652a42ac783c7937f8347a1a2cc7506d71f1582f',
          bytes: 25_301_672,
        },
        'model.safetensors': {
          digest: 'f3ea88b230492811046145513710e76b4cc8c2ad49e8708da0e7247e548903be',
          bytes: 194_889_568,
        },
      },
      terms: 'Its licence is Apache-2.0, and IBM trained it on data that allows commercial use.',
    },
  ],
  [
    MMARCO_MODEL,
    {
      commit: '1427fd652930e4ba29e8149678df786c240d8825',
      files: {
        'config.json': { digest: '43ac97f1bef372d4f1d30a32f9a84baffcf6575d', bytes: 891 },
        'tokenizer.json': {
          digest: '62c24cdc13d4c9952d63718d6c9fa4c287974249e16b7ade6d5a85e7bbb75626',
          bytes: 17_082_660,
        },
        'model.safetensors': {
          digest: '5daeca2481a76b5976a2bdc32f0a78532b6716da4f8cd3ff59460ef8d2f359b4',
          bytes: 470_592_698,
        },
      },
      terms:
        'Its licence is Apache-2.0, but its training data derives from MS MARCO, whose terms are ' +
        'non-commercial. To do without it, remove reranker.model.',
    },
  ],
])

import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { readJsonIfPresent, writeWhole } from '../../hub/cache.js'
import { HashTable } from './table.js'

interface AddedToken {
  readonly id: number
  readonly content: string
  readonly special: boolean
}

interface TokenizerJson {
  readonly added_tokens: readonly AddedToken[]
  readonly model: {
    readonly vocab: Record<string, number> | [piece: string, score: number][]
    readonly merges?: readonly (string | [string, string])[]
    readonly unk_id?: number
    readonly unk_token?: string | null
  }
}

/** A tokenizer.json with its vocabulary in flat arrays: read in milliseconds, not seconds. */
export interface CompactTokenizer {
  /** The JSON, with an empty vocabulary. */
  readonly shell: TokenizerJson
  readonly unknownId: number | undefined
  readonly pieceLengthMax: number
  /** Special tokens are left out, so that a text which spells one stays text. */
  readonly ids: Int32Array
  /** For BPE, the rank of each merge. */
  readonly ranks: Int32Array
  /** For Unigram, the score of each id. */
  readonly scores: Float64Array
}

/** The file is the byte length of each part, then the parts, in an order that keeps them aligned. */
export async function writeCompactTokenizer(file: string, modelFolder: string): Promise<void> {
  const json = readJsonIfPresent(join(modelFolder, 'tokenizer.json')) as TokenizerJson
  const { scores, ids, ranks, ...rest } = compact(json)
  const parts = [scores, ids, ranks].map((part) => new Uint8Array(part.buffer))
  const lengths = Float64Array.from(parts, (part) => part.length)
  await writeWhole(file, [
    new Uint8Array(lengths.buffer),
    ...parts,
    Buffer.from(JSON.stringify(rest)),
  ])
}

export async function readCompactTokenizer(file: string): Promise<CompactTokenizer> {
  const bytes = await readFile(file)
  let end = bytes.byteOffset
  const next = (length = 0) => {
    end += length
    return bytes.buffer.slice(end - length, end)
  }
  const [scoresBytes, idsBytes, ranksBytes] = new Float64Array(next(24))
  return {
    scores: new Float64Array(next(scoresBytes)),
    ids: new Int32Array(next(idsBytes)),
    ranks: new Int32Array(next(ranksBytes)),
    ...JSON.parse(bytes.toString('utf8', end - bytes.byteOffset)),
  }
}

function compact(json: TokenizerJson): CompactTokenizer {
  const { vocab, merges = [], unk_id, unk_token } = json.model
  const isUnigram = Array.isArray(vocab)
  const pieces = isUnigram ? vocab.map(([piece]) => piece) : Object.keys(vocab)
  const special = new Set(json.added_tokens.filter((t) => t.special).map((t) => t.content))

  const ids = HashTable.sizedFor(pieces.length)
  let pieceLengthMax = 0
  for (const [at, piece] of pieces.entries()) {
    if (!special.has(piece)) ids.set(piece, isUnigram ? at : (vocab[piece] as number))
    pieceLengthMax = Math.max(pieceLengthMax, piece.length)
  }
  const ranks = HashTable.sizedFor(merges.length)
  for (const [rank, merge] of merges.entries()) {
    ranks.set(JSON.stringify(typeof merge === 'string' ? merge.split(' ', 2) : merge), rank)
  }

  const scores = Float64Array.from(isUnigram ? vocab : [], ([, score]) => score)
  // Unigram scores an unknown character by the lowest score, so that one stays.
  const lowest = scores.reduce((least, score) => Math.min(least, score), 0)
  const model = isUnigram
    ? { type: 'Unigram', ...json.model, vocab: [['', lowest]] as [string, number][] }
    : { ...json.model, vocab: {}, ...(json.model.merges && { merges: [] }) }
  return {
    shell: { ...json, model },
    unknownId: isUnigram ? unk_id : vocab[unk_token ?? ''],
    pieceLengthMax,
    ids: ids.words,
    ranks: ranks.words,
    scores,
  }
}

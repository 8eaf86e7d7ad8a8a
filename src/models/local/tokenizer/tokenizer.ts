import { Tokenizer as Library } from '@huggingface/tokenizers'
import type { CompactTokenizer } from './compact.js'
import { HashTable } from './table.js'

/** No real text has more characters to a token, so the rest of a long one is never read. */
const TOKEN_CHARACTERS_MAX = 16
/** Stand for the two texts, to learn which special tokens go around them. */
const PLACEHOLDERS = ['\0first', '\0second']

/** What a model reads. */
export interface Encoding {
  readonly ids: readonly number[]
  readonly typeIds: readonly number[]
}

/** The library's tokenizer, with its vocabulary replaced by our tables. */
export class Tokenizer {
  readonly #library: Library
  readonly #specialIds: ReadonlyMap<string, number>
  readonly #charactersMax: number
  readonly #isBytewise: boolean
  /** How many tokens of text fit beside the special ones, for one text and for two. */
  readonly #room: { readonly single: number; readonly pair: number }

  constructor(compact: CompactTokenizer, tokensMax: number) {
    const { shell } = compact
    const added_tokens = shell.added_tokens.filter((token) => !token.special)
    this.#library = new Library({ ...shell, added_tokens, decoder: null }, {})
    Object.assign(this.#library.model as object, vocabularyOf(compact))
    this.#specialIds = new Map(shell.added_tokens.map(({ content, id }) => [content, id]))
    this.#charactersMax = tokensMax * TOKEN_CHARACTERS_MAX
    this.#isBytewise = !this.#library.normalizer && compact.scores.length === 0
    this.#room = {
      single: tokensMax - this.#wrap([[]]).ids.length,
      pair: tokensMax - this.#wrap([[], []]).ids.length,
    }
  }

  fits(text: string): boolean {
    // Unless a normaliser expands the text, a token takes a byte or more; one more may be a space.
    if (this.#isBytewise && Buffer.byteLength(text) < this.#room.single) return true
    return text.length <= this.#charactersMax && this.#idsOf(text).length <= this.#room.single
  }

  /** Cuts the text to fit. */
  encode(text: string): Encoding & { isCut: boolean } {
    const ids = this.#idsOf(text)
    const isCut = text.length > this.#charactersMax || ids.length > this.#room.single
    return { ...this.#wrap([ids.slice(0, this.#room.single)]), isCut }
  }

  /** Encodes a query with any passage. The longer of the two is cut first. */
  pairEncoder(query: string): (passage: string) => Encoding {
    const room = this.#room.pair
    const queryIds = this.#idsOf(query)
    return (passage) => {
      const passageIds = this.#idsOf(passage)
      const kept = queryIds.slice(0, Math.max(room - passageIds.length, room >> 1))
      return this.#wrap([kept, passageIds.slice(0, room - kept.length)])
    }
  }

  #idsOf(text: string): number[] {
    const start = text.slice(0, this.#charactersMax).toWellFormed()
    return this.#library.encode(start, { add_special_tokens: false }).ids
  }

  #wrap(texts: readonly (readonly number[])[]): Encoding {
    const [first, second] = texts.map((_, at) => [PLACEHOLDERS[at] as string])
    const template: { tokens: string[]; token_type_ids?: number[] } | undefined =
      this.#library.post_processor?.post_process(first ?? [], second ?? null, true)
    const runs = (template?.tokens ?? PLACEHOLDERS.slice(0, texts.length)).map(
      (token) => texts[PLACEHOLDERS.indexOf(token)] ?? [this.#specialIds.get(token) as number],
    )
    return {
      ids: runs.flat(),
      typeIds: runs.flatMap((run, at) => run.map(() => template?.token_type_ids?.[at] ?? 0)),
    }
  }
}

/** The fields through which the library's BPE, WordPiece and Unigram read their vocabulary. */
function vocabularyOf({ ids, ranks, scores, unknownId, pieceLengthMax }: CompactTokenizer) {
  const pieces = new HashTable(ids)
  function common_prefix_search(characters: readonly string[], start: number): string[] {
    const found = []
    let piece = ''
    for (let at = start; at < characters.length && piece.length < pieceLengthMax; at++) {
      piece += characters[at]
      if (pieces.has(piece)) found.push(piece)
    }
    return found
  }
  return {
    tokens_to_ids: pieces,
    unk_token_id: unknownId,
    bpe_ranks: new HashTable(ranks),
    scores,
    trie: { common_prefix_search },
  }
}

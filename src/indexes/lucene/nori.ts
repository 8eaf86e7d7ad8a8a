import { unique } from '../../support/collections.js'
import { decodeText } from '../../support/decode.js'
import { readSettingFile } from '../remote/endpoint.js'

/**
 * The analyser of the optional `terms.nori` field. It has no stop tags, since the default ones
 * drop prefixes such as 비, and no synonyms, since a query's terms already include them.
 */
export async function noriAnalysis(dictionaryPath: string | undefined) {
  const dictionary = dictionaryPath
    ? decodeText(await readSettingFile('index.nori.dictionary', dictionaryPath))
    : ''
  const rules = wordsOf(dictionary)
  const tokenizer = {
    type: 'nori_tokenizer',
    decompound_mode: 'mixed',
    ...(rules.length > 0 && { user_dictionary_rules: rules }),
  }
  return {
    tokenizer: { korean: tokenizer },
    analyzer: { korean: { type: 'custom', tokenizer: 'korean' } },
  }
}

/** Each word once, because a repeated rule makes Elasticsearch refuse the index. */
function wordsOf(dictionary: string): string[] {
  const text = dictionary.normalize('NFC').toLowerCase().replace(/#.*/g, '')
  return unique(text.match(/[\p{L}\p{N}]{2,}/gu) ?? [])
}

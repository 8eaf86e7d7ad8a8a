import fc from 'fast-check'
import { chunkingSchema, createChunker } from '../../src/chunking/chunker.js'
import { embeddedInput } from '../../src/chunking/types.js'
import { contentOf } from '../formats/text/read.js'

export const chunksOf = (
  page: string,
  { name = 'page.md', settings = {}, fits = (_: string): boolean => true } = {},
) => createChunker(chunkingSchema.parse(settings)).chunk(contentOf(page, name), fits)

/** What a sync from one page to the other would send to the embedder. */
export function newInputs(before: string, after: string) {
  const stored = new Set(chunksOf(before).map(embeddedInput))
  return chunksOf(after)
    .map(embeddedInput)
    .filter((input) => !stored.has(input))
}

const WORDS =
  `직원은 회사는 부서장이 연차를 수당을 신청서를 출장비를 매월 즉시 미리 서면으로 승인 후에
  15일 3개월 이내에 leave manager approval 😀`.split(/\s+/)

const words = (minLength: number, maxLength: number) =>
  fc
    .array(fc.constantFrom(...WORDS), { minLength, maxLength, size: 'max' })
    .map((all) => all.join(' '))
const lines = (line: fc.Arbitrary<string>, maxLength: number, separator = '\n') =>
  fc.array(line, { minLength: 1, maxLength, size: 'max' }).map((all) => all.join(separator))

const sentence = words(4, 14).map((text) => `${text} 처리한다.`)
export const paragraph = lines(sentence, 3, ' ')

export const anyPage = lines(
  fc.oneof(
    paragraph,
    lines(sentence, 40, ' '),
    words(1, 300).map((text) => text.replaceAll(' ', '')),
    fc
      .tuple(fc.constantFrom('#', '##', '###', '## 제3조'), words(1, 40))
      .map((parts) => parts.join(' ')),
    lines(
      sentence.map((text) => `- ${text}`),
      20,
    ),
    lines(
      sentence.map((text) => `| ${text} | 1 |`),
      30,
    ).map((rows) => `| 항목 | 값 |\n|-|-|\n${rows}`),
    lines(words(0, 8), 40).map((code) => `\`\`\`\n${code}\n\`\`\``),
  ),
  10,
  '\n\n',
)

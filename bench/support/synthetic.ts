// Documents made of real Korean sentences, with synthetic vectors, for runs too large to embed.
import { hash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { toUnitLength, vectorToBytes } from '../../src/support/vectors.js'

const DIMENSIONS = 384
const TOPICS = 1_000
const DOCUMENT_CHARACTERS = 300

function randomFrom(seed: number): () => number {
  let state = (seed % 2_147_483_646) + 1
  return () => {
    state = (state * 48_271) % 2_147_483_647
    return state / 2_147_483_647
  }
}

/** The same for the same text. Vectors cluster by topic, as an approximate index needs them to. */
export function syntheticVector(text: string): Float32Array {
  const seed = hash('sha1', text, 'buffer').readUInt32LE()
  const [own, topic] = [randomFrom(seed), randomFrom((seed % TOPICS) * 2_654_435_761)]
  return toUnitLength(new Float32Array(DIMENSIONS).map(() => own() + topic() - 1))
}

function textsOf(corpora: string, file: string): string[] {
  const lines = readFileSync(join(corpora, 'korquad-dev', file), 'utf8')
    .trim()
    .split('\n')
  return lines.map((line) => JSON.parse(line).text)
}

export function realQuestions(corpora: string): string[] {
  return textsOf(corpora, 'queries.jsonl').filter((_, at) => at % 20 === 0)
}

/** One passage each. `tenth` may read 10% of them and `hundredth` 1%: those of level below 10, and 1. */
export function syntheticDocuments(corpora: string, count: number) {
  const sentences = textsOf(corpora, 'corpus.jsonl')
    .flatMap((text) => text.split(/(?<=다\.) /))
    .filter((sentence) => sentence.length < 150 && /^[가-힣][^\n*_<[\\&`]*$/.test(sentence))
  const random = randomFrom(1)
  return Array.from({ length: count }, (_, at) => {
    const picked: string[] = []
    while (picked.join(' ').length < DOCUMENT_CHARACTERS) {
      picked.push(sentences[Math.floor(random() * sentences.length)] as string)
    }
    const level = at % 100
    const readers = ['all', ...(level < 10 ? ['tenth'] : []), ...(level < 1 ? ['hundredth'] : [])]
    return { record: { id: String(at), text: picked.join(' '), readers }, level }
  })
}

type Embed = (texts: string[]) => Float32Array[] | Promise<Float32Array[]>

/** An OpenAI-compatible embeddings server on loopback. Set `embed` to give it a real model. */
export async function startVectorServer() {
  const http = createServer(async (request, response) => {
    const { input } = (await json(request)) as { input: string[] }
    for (const text of input) server.characters += text.length
    const data = (await server.embed(input)).map((vector, index) => ({
      index,
      embedding: Buffer.from(vectorToBytes(vector)).toString('base64'),
    }))
    response.setHeader('content-type', 'application/json').end(JSON.stringify({ data }))
  })
  // A client that shares this thread would notice too late that an idle connection was closed.
  http.keepAliveTimeout = 0
  await new Promise<void>((resolve) => http.listen(0, '127.0.0.1', resolve).unref())
  const server = {
    url: `http://127.0.0.1:${(http.address() as AddressInfo).port}/v1`,
    embed: ((texts) => texts.map(syntheticVector)) as Embed,
    characters: 0,
  }
  return server
}

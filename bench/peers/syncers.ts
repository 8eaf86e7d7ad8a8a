// CocoIndex and LangChain.js as followers of a folder, each warm and with its embeddings cached.
import { spawn } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'
import { CacheBackedEmbeddings } from '@langchain/classic/embeddings/cache_backed'
import { InMemoryStore } from '@langchain/classic/storage/in_memory'
import { index, RecordManager } from '@langchain/core/indexing'
import { RecursiveCharacterTextSplitter } from '@langchain/textsplitters'
import { vectorFromBytes } from '../../src/support/vectors.js'
import { PEER_PYTHON, scratchFolder } from '../support/measure.js'

/** Of the statutes' Korean text in UTF-8: CocoIndex sizes its chunks in bytes. */
const BYTES_PER_CHARACTER = 2.2
/** Articles first, then their paragraphs: LangChain's own Markdown separators do worse. */
const SEPARATORS = ['\n## ', '\n### ', '\n#### ', '\n##### ', '\n\n', '\n', ' ', '']

export interface Syncer {
  sync(): Promise<unknown>
  close(): unknown
}

export function openCocoIndex(source: string, url: string, characters: number): Syncer {
  const script = fileURLToPath(new URL('cocoindex_sync.py', import.meta.url))
  const bytes = String(Math.round(characters * BYTES_PER_CHARACTER))
  const child = spawn(PEER_PYTHON, [script, source, scratchFolder(), `${url}/embeddings`, bytes], {
    stdio: ['pipe', 'pipe', 'inherit'],
    env: { ...process.env, COCOINDEX_DISABLE_USAGE_TRACKING: '1' },
  })
  const replies = createInterface(child.stdout)[Symbol.asyncIterator]()
  return {
    async sync() {
      child.stdin.write('\n')
      if ((await replies.next()).done) throw new Error('CocoIndex ended.')
    },
    close: () => child.stdin.end(),
  }
}

/** Its records and vectors stay in memory, which spares it the disk that the others write to. */
class Records extends RecordManager {
  lc_namespace = ['bench']
  readonly #updated = new Map<string, number>()
  async createSchema() {}
  getTime = async () => performance.now()
  exists = async (keys: string[]) => keys.map((key) => this.#updated.has(key))
  listKeys = async ({ before }) =>
    [...this.#updated].filter(([, time]) => time < before).map(([key]) => key)
  async update(keys: string[]) {
    for (const key of keys) this.#updated.set(key, performance.now())
  }
  async deleteKeys(keys: string[]) {
    for (const key of keys) this.#updated.delete(key)
  }
}

export function openLangChain(source: string, url: string, characters: number): Syncer {
  async function embedDocuments(input: string[]) {
    const body = JSON.stringify({ input })
    const { data } = await (await fetch(`${url}/embeddings`, { method: 'POST', body })).json()
    return data.map(({ embedding }) => [...vectorFromBytes(Buffer.from(embedding, 'base64'))])
  }
  const embeddings = CacheBackedEmbeddings.fromBytesStore({ embedDocuments }, new InMemoryStore())
  const stored = new Map<string, unknown>()
  const vectorStore = {
    async addDocuments(documents, { ids }) {
      const vectors = await embeddings.embedDocuments(documents.map((one) => one.pageContent))
      for (const [at, id] of ids.entries()) stored.set(id, [documents[at], vectors[at]])
    },
    async delete({ ids }) {
      for (const id of ids) stored.delete(id)
    },
  }
  const recordManager = new Records()
  const sizes = { chunkSize: characters, chunkOverlap: 0 }
  const splitter = new RecursiveCharacterTextSplitter({ separators: SEPARATORS, ...sizes })
  return {
    async sync() {
      const docsSource = []
      for (const name of readdirSync(source)) {
        // No line numbers in the metadata: they would give every later chunk a new hash.
        for (const pageContent of await splitter.splitText(
          readFileSync(join(source, name), 'utf8'),
        )) {
          docsSource.push({ pageContent, metadata: { source: name } })
        }
      }
      const options = { cleanup: 'full', sourceIdKey: 'source', batchSize: 1000 } as const
      return index({ docsSource, recordManager, vectorStore, options })
    },
    close() {},
  }
}

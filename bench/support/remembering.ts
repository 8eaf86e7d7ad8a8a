import { appendFileSync, existsSync, readFileSync } from 'node:fs'
import { openEmbedder } from '../../src/models/embedder.js'
import { unique } from '../../src/support/collections.js'
import { vectorFromBytes, vectorToBytes } from '../../src/support/vectors.js'
import type { Dependencies } from '../../src/workspace/workspace.js'

const kept = new Map<string, Map<string, Float32Array>>()

function vectorsIn(file: string): Map<string, Float32Array> {
  if (!kept.has(file)) {
    const lines = existsSync(file) ? readFileSync(file, 'utf8').trim().split('\n') : []
    const rows = lines.map((line) => line.split('\t'))
    const entries = rows.map(
      ([text, bytes]) => [text, vectorFromBytes(Buffer.from(bytes, 'base64'))] as const,
    )
    kept.set(file, new Map(entries))
  }
  return kept.get(file)
}

/** Embeds each query once and keeps its vector in a file, for all systems and for later runs. */
export function rememberingEmbedder(file: string): Dependencies['openEmbedder'] {
  const vectors = vectorsIn(file)
  const keyOf = (text: string) => text.replace(/[\t\r\n]/g, ' ')
  return async (...args) => {
    const embedder = await openEmbedder(...args)
    return {
      ...embedder,
      async embed(texts, role) {
        if (role === 'passage') return embedder.embed(texts, role)
        const missing = unique(texts).filter((text) => !vectors.has(keyOf(text)))
        for (const [at, vector] of (await embedder.embed(missing, role)).entries()) {
          const key = keyOf(missing[at])
          vectors.set(key, vector)
          appendFileSync(file, `${key}\t${Buffer.from(vectorToBytes(vector)).toString('base64')}\n`)
        }
        return texts.map((text) => vectors.get(keyOf(text)))
      },
    }
  }
}

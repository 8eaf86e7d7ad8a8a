// test/servers/connector-s3.test.ts runs the same contract against a bucket.
import { renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe } from 'vitest'
import { scratchFolder, writeFiles } from '../support/site.js'
import { connectorContract, holding, type TestSource, withFrontMatter } from './contract.js'
import { jsonLines } from './fixtures.js'
import { MemoryWiki } from './memory.js'

/** Moving the folder away looks like a share that is not mounted. */
function onDisk(file: string, holdIn: (root: string) => TestSource['hold']): TestSource {
  const root = join(scratchFolder(), 'source')
  return {
    settings: { path: join(root, file) },
    hold: holdIn(root),
    disconnect() {
      renameSync(root, `${root}-away`)
      return () => renameSync(`${root}-away`, root)
    },
  }
}

const filesIn = (root: string, contentOf: typeof withFrontMatter) =>
  holding(
    (id, document) => writeFiles(root, { [id]: contentOf(document) }),
    (id) => rmSync(join(root, id)),
  )

function inMemory(kind: 'withFeed' | 'withListing'): TestSource {
  const wiki = new MemoryWiki()
  return {
    settings: { type: 'wiki', path: 'https://wiki.example', pollSeconds: 0.1 },
    connectorTypes: { wiki: wiki[kind] },
    hold: holding(
      (id, { text, readers }, before) =>
        wiki.put(id, {
          path: id,
          readers: readers ? [readers] : 'everyone',
          ...(text !== before?.text && { text }),
        }),
      (id) => wiki.delete(id),
    ),
    disconnect() {
      wiki.beforeEach = () => Promise.reject(new Error('connection refused'))
      return () => {
        wiki.beforeEach = undefined
      }
    },
  }
}

describe.each<[string, () => TestSource]>([
  ['a folder', () => onDisk('', (root) => filesIn(root, withFrontMatter))],
  [
    'a JSONL file',
    () =>
      onDisk('records.jsonl', (root) => (documents) => {
        const records = Object.entries(documents).map(([id, document]) => ({ id, ...document }))
        writeFiles(root, { 'records.jsonl': jsonLines(...records) })
      }),
  ],
  [
    'a manifest',
    () =>
      onDisk('manifest.json', (root) => {
        const holdFiles = filesIn(root, ({ text }) => text)
        return async (documents) => {
          await holdFiles(documents)
          const rows = Object.entries(documents).map(([path, { readers }]) => ({ path, readers }))
          writeFiles(root, { 'manifest.json': JSON.stringify(rows) })
        }
      }),
  ],
  ["a user's connector with a listing", () => inMemory('withListing')],
  ["a user's connector with a change feed", () => inMemory('withFeed')],
])('%s', (_, openEmpty) => connectorContract(openEmpty))

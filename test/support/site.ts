import { mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { loadConfig } from '../../src/config/load.js'
import type { Settings } from '../../src/config/schema.js'
import { Jeongbon } from '../../src/library/jeongbon.js'
import type { SyncOptions } from '../../src/library/sync.js'
import type { SearchOptions } from '../../src/search/search.js'
import { type Dependencies, Workspace } from '../../src/workspace/workspace.js'
import { backEndSettings } from './back-ends.js'
import { onFinished } from './cleanup.js'
import { startEmbeddingServer } from './embedding-server.js'

export const OPERATOR = { tenant: 'default', operator: true } as const

export const as = (...principals: string[]) => ({ tenant: 'default', principals })

export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'jeongbon-test-')))
  onFinished(() => rmSync(folder, { recursive: true, force: true }))
  return folder
}

export function writeFiles(folder: string, files: Record<string, string | Uint8Array>) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), content)
  }
}

/**
 * A folder of documents and a catalog beside it, with a quick embedding server and no reranker
 * unless the settings say otherwise. All of it is removed when the test ends.
 */
export async function createSite(
  files: Record<string, string | Uint8Array> = {},
  settings: Settings = {},
  dependencies: Partial<Dependencies> = {},
  { connectorTypes = {}, env = process.env } = {},
) {
  const folder = scratchFolder()
  const root = join(folder, 'rules')
  const data = join(folder, 'data')
  mkdirSync(root)
  writeFiles(root, files)
  const embedder = await startEmbeddingServer()
  onFinished(() => embedder.close())
  const base: Settings = {
    embedding: { model: 'bigrams', url: embedder.url },
    reranker: 'none',
    ...(await backEndSettings()),
    ...settings,
  }

  /** Another process's view of the same catalog. */
  async function open(changes: Settings = {}, own = dependencies) {
    const context = { env }
    const config = loadConfig({ ...base, ...changes }, context.env)
    const workspace = await Workspace.open({
      folder: data,
      config,
      context,
      connectorTypes,
      dependencies: own,
    })
    onFinished(() => workspace.close())
    const jeongbon = new Jeongbon(workspace)
    const search = async (query: string, options: Partial<SearchOptions> = {}) =>
      (await jeongbon.search(query, { reader: OPERATOR, ...options })).hits
    return {
      workspace,
      jeongbon,
      search,
      sync: (options: SyncOptions = {}) => jeongbon.sync({ path: root, ...options }),
      /** The texts that a search returns. */
      texts: async (query: string, options: Partial<SearchOptions> = {}) =>
        (await search(query, options)).map((hit) => hit.text),
      /** The documents that a search returns. */
      documents: async (query: string, options: Partial<SearchOptions> = {}) =>
        (await search(query, options)).map((hit) => hit.document),
      async chunks(tenant = 'default') {
        const chunks = []
        for await (const chunk of jeongbon.chunks({ reader: { tenant, operator: true } })) {
          chunks.push(chunk)
        }
        return chunks
      },
    }
  }

  return {
    ...(await open()),
    folder,
    root,
    data,
    settings: base,
    embedder,
    open,
    write: (more: Record<string, string | Uint8Array>) => writeFiles(root, more),
    remove: (path: string) => rmSync(join(root, path), { recursive: true }),
    move(from: string, to: string) {
      mkdirSync(dirname(join(root, to)), { recursive: true })
      renameSync(join(root, from), join(root, to))
    },
  }
}

export type Site = Awaited<ReturnType<typeof createSite>>

import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'
import { openConnector } from '../../src/connectors/open.js'
import { connectorSchema } from '../../src/connectors/settings.js'

export function write(root, files: Record<string, string | Uint8Array>) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true })
    writeFileSync(join(root, path), content)
  }
}

export function folderOf(files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'jeongbon-source-')))
  onTestFinished(() => rmSync(root, { recursive: true, force: true }))
  write(root, files)
  return root
}

export async function list(settings, { env = {}, ...options } = {}) {
  const notices: string[] = []
  const context = { env, onNotice: (notice) => notices.push(notice) }
  const connector = await openConnector(connectorSchema.parse(settings), context, options)
  onTestFinished(() => connector.close())
  const listing = await connector.list()
  const entry = (id) => listing.entries.find((candidate) => candidate.id === id)
  return {
    ...listing,
    notices,
    entry,
    ids: listing.entries.map(({ id }) => id).sort(),
    faults: listing.failures.map(({ document, code }) => [document, code]),
    text: async (id) => Buffer.from(await entry(id).read()).toString(),
  }
}

export const jsonLines = (...records) => records.map((one) => JSON.stringify(one)).join('\n')

/** 똠방 in CP949. Plain EUC-KR lacks the first syllable. */
export const cp949Word = Buffer.from('8c63b9e6', 'hex')

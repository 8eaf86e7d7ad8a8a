import { join } from 'node:path'
import { expect, test } from 'vitest'
import { loadConfig } from '../../src/config/load.js'
import { UsageError } from '../../src/support/errors.js'
import { scratchFolder, writeFiles } from '../support/site.js'

function load(content: string | Uint8Array, env = {}, others = {}) {
  const folder = scratchFolder()
  writeFiles(folder, { 'jeongbon.yaml': content, ...others })
  return { folder, config: loadConfig(join(folder, 'jeongbon.yaml'), env) }
}

const RULES = 'connectors:\n  규정: { path: ./규정, readers: { "인사/**": [hr] } }\n'

test.each([
  ['UTF-8', RULES],
  ['CRLF and a byte order mark', `\uFEFF${RULES.replaceAll('\n', '\r\n')}`],
  ['UTF-16', Buffer.from(`\uFEFF${RULES}`, 'utf16le')],
  ['NFD', RULES.normalize('NFD')],
  ['empty sections', `${RULES}llm:\n  # model: none yet\n`],
])('reads a file in %s, with paths relative to it', (_, content) => {
  const { folder, config } = load(content)
  expect(config.connectors).toEqual({
    규정: { path: join(folder, '규정'), readers: { '인사/**': ['hr'] } },
  })
})

test('reads the dictionary from a file of its own', () => {
  const { config } = load(
    'dictionary: words.yaml',
    {},
    { 'words.yaml': 'synonyms: [[반차, 반일 휴가]]' },
  )
  expect(config.dictionary?.synonyms).toEqual([['반차', '반일 휴가']])
})

test("takes a service's address from the environment", () => {
  const { config } = load(`catalog: \${DATABASE_URL}`, { DATABASE_URL: 'postgres://db/rules' })
  expect(config.catalog).toBe('postgres://db/rules')
})

test.each([
  ['embeding: none', 'embeding'],
  ['embedding: { modle: x }', 'embedding.model'],
  ['embedding: 3', 'embedding: expected "none" or object'],
  ['index: { type: solr }', 'index.type'],
  ['chunking: { size: 100, overlap: 100 }', 'chunking.overlap'],
  ['search: { vectorWeight: 2 }', 'search.vectorWeight'],
  ['timeZone: Seoul', 'Asia/Seoul'],
  [`cache: \${MISSING}`, 'MISSING'],
  ['- a list', 'key: value'],
  ['a: 1\n\tcatalog: postgres://u:hunter2@db/x', 'line 2'],
  ['catalog: mysql://u:hunter2@db/x', 'catalog'],
])('refuses %j in one line that names the place', (content, place) => {
  const refusal = expect.objectContaining({
    code: 'CONFIG_INVALID',
    message: expect.stringContaining(place),
  })
  expect(() => load(content)).toThrow(refusal)
  expect(() => load(content)).toThrow(UsageError)
  expect(() => load(content)).not.toThrow(/\n|hunter2/)
})

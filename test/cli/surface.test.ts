import { readdirSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { packageFile } from '../../src/support/package-file.js'

const read = (path: string) => readFileSync(packageFile(path), 'utf8')
const BUILT_IN = ['Promise', 'AsyncIterable', 'Omit', 'Pick', 'File']

const signatures = readdirSync(packageFile('src/library')).flatMap(
  (name) => read(`src/library/${name}`).match(/^ {2}(?:async \w+|chunks)\([\s\S]*?> \{$/gm) ?? [],
)

test('the package exports every type that a public signature names', () => {
  const exported = read('src/index.ts').match(/\w+/g)
  const named = signatures.join().match(/\b[A-Z]\w+/g)
  expect(named).toContain('DiffOptions')
  expect(named.filter((name) => ![...exported, ...BUILT_IN].includes(name))).toEqual([])
})

test('the manual names every method', () => {
  const manual = read('docs/library.md')
  const methods = signatures.map((signature) => /(\w+)\(/.exec(signature)[1])
  expect(methods.filter((name) => !manual.includes(`\`${name}\``))).toEqual([])
})

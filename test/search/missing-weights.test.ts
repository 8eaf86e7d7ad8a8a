import { spawnSync } from 'node:child_process'
import { cpSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { packageFile } from '../../src/support/package-file.js'
import { scratchFolder, writeFiles } from '../support/site.js'

test('a copy of the package without its weights still searches, and says what is missing', () => {
  const folder = scratchFolder()
  const filter = (path: string) => path !== packageFile('dist/onnxruntime')
  for (const name of ['dist', 'package.json']) {
    cpSync(packageFile(name), join(folder, name), { recursive: true, filter })
  }
  symlinkSync(packageFile('node_modules'), join(folder, 'node_modules'), 'junction')
  writeFiles(folder, { 'jeongbon.yaml': 'embedding: none', 'rules/a.md': '연차는 15일이다.' })
  const run = (...args: string[]) => {
    const command = ['dist/cli/main.js', ...args, '--json']
    return JSON.parse(spawnSync(process.execPath, command, { cwd: folder }).stdout.toString())
  }

  run('sync', 'rules')
  const code = 'PACKAGE_DAMAGED'
  expect(run('search', '연차 며칠')).toMatchObject({
    hits: [{ document: 'a.md' }],
    degraded: [
      { part: 'query model', code, message: expect.stringContaining('weights/query-model') },
      { part: 'reranker', code, message: expect.stringContaining('weights/ranker.json') },
    ],
  })
  expect(run('doctor').checks.filter(({ status }) => status === 'failed')).toMatchObject([
    { part: 'embedding', code },
    { part: 'reranker', code },
  ])
})

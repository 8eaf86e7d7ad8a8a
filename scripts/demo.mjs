// The main job on a copy of the examples: sync, ask, amend, sync, ask.
import { spawnSync } from 'node:child_process'
import { cpSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

const inPackage = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url))
const folder = mkdtempSync(join(tmpdir(), 'jeongbon-demo-'))
process.on('exit', () => rmSync(folder, { recursive: true, force: true }))

function jeongbon(...args) {
  console.log(`\n$ jeongbon ${args.map((arg) => (arg.includes(' ') ? `"${arg}"` : arg)).join(' ')}`)
  const command = [inPackage('dist/cli/main.js'), ...args]
  const { status } = spawnSync(process.execPath, command, { cwd: folder, stdio: 'inherit' })
  if (status !== 0) process.exit(status ?? 1)
}

const question = '연차휴가는 며칠인가요?'
cpSync(inPackage('examples/company'), join(folder, 'rules'), { recursive: true })
jeongbon('sync', 'rules')
jeongbon('ask', question)

console.log('\n# 제7조 of rules/취업규칙.md is amended from 15일 to 18일.')
cpSync(inPackage('examples/amendment'), join(folder, 'rules'), { recursive: true })
jeongbon('sync', 'rules')
jeongbon('ask', question)

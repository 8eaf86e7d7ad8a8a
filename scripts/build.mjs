// Compiles the source, then runs each step in scripts/build/, which adds what tsc cannot make.
import { spawnSync } from 'node:child_process'
import { chmodSync, readdirSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import './assemble-kernel.mjs'

const typescript = dirname(createRequire(import.meta.url).resolve('typescript/package.json'))
const compiled = spawnSync(process.execPath, [join(typescript, 'bin/tsc')], { stdio: 'inherit' })

for (const step of readdirSync(new URL('build', import.meta.url)).sort()) {
  await import(`./build/${step}`)
}

if (compiled.status !== 0) process.exit(1)
chmodSync('dist/cli/main.js', 0o755)

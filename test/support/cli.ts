import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { text } from 'node:stream/consumers'
import { packageFile } from '../../src/support/package-file.js'

/** Starts the built command line in a folder. */
export function startCli(cwd: string, args: string[], env: NodeJS.ProcessEnv = {}) {
  return spawn(process.execPath, [packageFile('dist/cli/main.js'), ...args], {
    cwd,
    env: { ...process.env, ...env },
  })
}

export async function runCli(cwd: string, args: string[], env: NodeJS.ProcessEnv = {}) {
  const child = startCli(cwd, args, env)
  child.stdin.end()
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ])
  return {
    status,
    stdout,
    stderr,
    json: () => JSON.parse(stdout),
    lines: () =>
      stdout
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line)),
  }
}

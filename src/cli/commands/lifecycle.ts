import type { Command } from 'commander'
import type { Invocation } from '../invocation.js'
import { addBackupCommands } from './lifecycle/backup.js'
import { addCheck } from './lifecycle/check.js'
import { addDiff } from './lifecycle/diff.js'
import { addDocumentCommands } from './lifecycle/documents.js'
import { addErasingCommands } from './lifecycle/erasing.js'
import { addRuns } from './lifecycle/runs.js'

export function addLifecycleCommands(program: Command, cli: Invocation): void {
  const adders = [
    addDocumentCommands,
    addDiff,
    addErasingCommands,
    addRuns,
    addCheck,
    addBackupCommands,
  ]
  for (const add of adders) add(program, cli)
}

import type { Command } from 'commander'
import type { Invocation } from '../invocation.js'

export function addLifecycleCommands(_program: Command, _cli: Invocation): void {}

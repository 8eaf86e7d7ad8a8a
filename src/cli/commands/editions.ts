import type { Command } from 'commander'
import type { Invocation } from '../invocation.js'

export function addEditionCommands(_program: Command, _cli: Invocation): void {}

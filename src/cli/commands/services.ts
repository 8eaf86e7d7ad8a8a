import type { Command } from 'commander'
import type { Invocation } from '../invocation.js'

export function addServiceCommands(_program: Command, _cli: Invocation): void {}

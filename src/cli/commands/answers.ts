import type { Command } from 'commander'
import type { Invocation } from '../invocation.js'

export function addAnswerCommands(_program: Command, _cli: Invocation): void {}

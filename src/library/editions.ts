import type { Workspace } from '../workspace/workspace.js'

export class Editions {
  constructor(readonly workspace: Workspace) {}
}

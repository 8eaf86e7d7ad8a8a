import type { Workspace } from '../workspace/workspace.js'

export class Qa {
  constructor(readonly workspace: Workspace) {}
}

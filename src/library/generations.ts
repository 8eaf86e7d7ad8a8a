import type { Workspace } from '../workspace/workspace.js'

export class Generations {
  constructor(readonly workspace: Workspace) {}
}

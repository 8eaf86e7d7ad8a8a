import type { Workspace } from '../workspace/workspace.js'

export class Maintenance {
  constructor(readonly workspace: Workspace) {}
}

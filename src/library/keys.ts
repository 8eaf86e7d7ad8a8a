import type { Workspace } from '../workspace/workspace.js'

export class Keys {
  constructor(readonly workspace: Workspace) {}
}

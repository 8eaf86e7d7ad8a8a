import type { Workspace } from '../workspace/workspace.js'

export class Services {
  constructor(readonly workspace: Workspace) {}
}

import type { Workspace } from '../workspace/workspace.js'

export class Answers {
  constructor(readonly workspace: Workspace) {}
}

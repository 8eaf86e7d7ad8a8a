import type { GenerationRow } from '../../catalog/tables.js'
import { JeongbonError } from '../../support/errors.js'
import type { WorkspaceOptions } from '../../workspace/workspace.js'

/** The part works, but someone should look at it. */
export class Warning extends JeongbonError {}

/** What `doctor` examines. Each probe returns one line about a working part, or rejects. */
export interface ProbeSubject
  extends Pick<WorkspaceOptions, 'folder' | 'config' | 'context' | 'connectorTypes'> {
  /** Undefined before the first sync, and where the catalog cannot be read. */
  readonly generation: GenerationRow | undefined
  readonly signal: AbortSignal | undefined
}

// The public surface. Any other type is reached through these, as in
// `Awaited<ReturnType<Jeongbon['documents']['history']>>`.
import { openJeongbon as open } from './library/open.js'
import type { Jeongbon, OpenOptions } from './library/types.js'

export type { Answer, AskOptions, Citation, Fact, Suggestion } from './answers/types.js'
export type { Settings } from './config/schema.js'
export type { ChangePage, Connector, ConnectorItem, ConnectorType } from './connectors/port.js'
export type { Metadata } from './identity/types.js'
export type { SyncOptions } from './library/sync.js'
export type { Filters, Reader } from './policy/types.js'
export type { SearchOptions } from './search/search.js'
export type { Hit, SearchResult } from './search/types.js'
export type { Progress } from './support/context.js'
export { JeongbonError } from './support/errors.js'
export type { PushedDocument, PushedReaders } from './sync/push.js'
export type { SyncReport } from './sync/report.js'
export type { Jeongbon, OpenOptions }

/** Opens a catalog, which is made if need be. Share the result, and close it at the end. */
export const openJeongbon: (options?: OpenOptions) => Promise<Jeongbon> = open

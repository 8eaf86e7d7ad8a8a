import type { Context } from '../support/context.js'
import { faultOf } from '../support/errors.js'
import { openFileTree } from './file-tree.js'
import { ListingDraft } from './listing.js'
import { adapterOf, isKnownType, unknownType } from './registry.js'
import type { ConnectorSettings } from './settings.js'
import type { OpenConnector, OpenOptions } from './types.js'

/** Opening reads nothing. `settings` are as `loadConfig` leaves them. */
export async function openConnector(
  settings: ConnectorSettings,
  context: Context,
  options: OpenOptions = {},
): Promise<OpenConnector> {
  const { type, path } = settings
  const { types = {} } = options
  if (type && !isKnownType(type, types)) return unavailable(path, unknownType(type, types))
  const adapter = await adapterOf(settings, types)
  if ('openStore' in adapter) return openFileTree(adapter.openStore, settings, context, options)
  const { openItems } = await import('./items/open.js')
  return openItems(adapter.connect, settings, context, options)
}

/** Another program's connector fails alone, as a folder that is not mounted does. */
function unavailable(location: string, error: unknown): OpenConnector {
  const draft = new ListingDraft()
  draft.gap({ document: location, ...faultOf(error) })
  return { location, list: () => draft.finish(), close: async () => {} }
}

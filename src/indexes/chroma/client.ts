import type { Context } from '../../support/context.js'
import { type Endpoint, endpointOf } from '../remote/endpoint.js'
import { networkFault, statusFault, strangerFault } from '../remote/faults.js'
import { openFetchOptions } from '../remote/fetch-options.js'
import type { IndexSettings } from '../settings.js'

/** Chroma's REST API. Its npm client installs a 50 MB server and cannot cancel a request. */
export interface Chroma {
  readonly endpoint: Endpoint
  readonly databasePath: string
  /** Resolves to nothing if the collection is missing. */
  send<Body>(
    method: 'GET' | 'POST' | 'DELETE',
    path: string,
    body: object | undefined,
    signal: AbortSignal | undefined,
  ): Promise<Body | undefined>
  close(): Promise<void>
}

export async function openChroma(settings: IndexSettings, context: Context): Promise<Chroma> {
  const endpoint = await endpointOf('Chroma', settings, context)
  const options = openFetchOptions(endpoint, 'x-chroma-token')
  const tenant = encodeURIComponent(settings.tenant ?? 'default_tenant')
  const database = encodeURIComponent(settings.database ?? 'default_database')

  return {
    endpoint,
    databasePath: `/tenants/${tenant}/databases/${database}`,
    close: options.close,
    async send<Body>(method: string, path: string, body?: object, signal?: AbortSignal) {
      const init = { ...options.forRequest(signal), method, body: JSON.stringify(body) }
      const { status, text } = await fetch(`${endpoint.urls[0]}/api/v2${path}`, init)
        .then(async (response) => ({ status: response.status, text: await response.text() }))
        .catch((error: unknown) => {
          signal?.throwIfAborted()
          throw networkFault(endpoint, error)
        })
      if (status === 404 && /Collection .* (does not exist|not found)/i.test(text)) return undefined
      if (status >= 300) throw statusFault(endpoint, status, text || 'no reason given')
      try {
        return JSON.parse(text) as Body
      } catch {
        throw strangerFault(endpoint)
      }
    },
  }
}

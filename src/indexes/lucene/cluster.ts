import type { Context } from '../../support/context.js'
import { type Endpoint, endpointOf } from '../remote/endpoint.js'
import { networkFault, statusFault, strangerFault } from '../remote/faults.js'
import type { IndexSettings } from '../settings.js'

interface ClusterRequest {
  readonly method: 'GET' | 'POST' | 'PUT' | 'DELETE'
  readonly path: string
  readonly querystring?: Record<string, string | boolean>
  readonly body?: Record<string, unknown>
  readonly bulkBody?: string
  /** In place of the endpoint's. */
  readonly timeoutMs?: number
}

export interface ClusterError {
  readonly type: string
  readonly reason?: string
  readonly caused_by?: ClusterError
  readonly root_cause?: ClusterError[]
}

/** OpenSearch or Elasticsearch, which share every route that we use. */
export interface Cluster {
  readonly endpoint: Endpoint
  /** Resolves to nothing if the server answers with an error of the `tolerated` type. */
  send<Body>(
    request: ClusterRequest,
    signal: AbortSignal | undefined,
    tolerated?: string,
  ): Promise<Body | undefined>
  close(): Promise<void>
}

export const NO_SUCH_INDEX = 'index_not_found_exception'

interface Reply {
  readonly status: number
  readonly body: unknown
}

interface Transport {
  request(request: ClusterRequest, signal?: AbortSignal): Promise<Reply>
  close(): Promise<void>
}

export async function openCluster(settings: IndexSettings, context: Context): Promise<Cluster> {
  const isElastic = settings.type === 'elasticsearch'
  const endpoint = await endpointOf(isElastic ? 'Elasticsearch' : 'OpenSearch', settings, context)
  const transport = await (isElastic ? elasticTransport : openSearchTransport)(endpoint)

  return {
    endpoint,
    close: () => transport.close(),
    async send<Body>(request: ClusterRequest, signal?: AbortSignal, tolerated?: string) {
      signal?.throwIfAborted()
      const { status, body } = await transport.request(request, signal).catch((error: unknown) => {
        signal?.throwIfAborted()
        return replyWithin(error, endpoint)
      })
      if (status < 300) {
        if (typeof body !== 'object') throw strangerFault(endpoint)
        return body as Body
      }
      const error = (body as { error?: ClusterError | string } | undefined)?.error
      if (typeof error !== 'object') throw statusFault(endpoint, status, String(error ?? body))
      if (error.type === tolerated) return undefined
      throw statusFault(endpoint, status, explain(error))
    },
  }
}

export function explain(error: ClusterError): string {
  const cause = error.caused_by ?? error.root_cause?.[0]
  const deeper = cause && cause.reason !== error.reason ? ` (${explain(cause)})` : ''
  return `${error.type}: ${error.reason}${deeper}`
}

/** Both clients reject on an error status; this gives the reply back. */
function replyWithin(error: unknown, endpoint: Endpoint): Reply {
  const { name, meta } = error as { name: string; meta?: { statusCode: number; body: unknown } }
  if (name === 'ResponseError' && meta) return { status: meta.statusCode, body: meta.body }
  throw name === 'ProductNotSupportedError'
    ? strangerFault(endpoint)
    : networkFault(endpoint, error)
}

function clientOptions({ urls, basic, apiKey }: Endpoint) {
  const authorization = apiKey ? `ApiKey ${apiKey}` : basic
  return {
    nodes: [...urls],
    headers: authorization ? { authorization } : {},
    // Only to reach the other nodes; repeating a call is the caller's business.
    maxRetries: urls.length - 1,
  }
}

async function openSearchTransport(endpoint: Endpoint): Promise<Transport> {
  const { Client } = await import('@opensearch-project/opensearch')
  const client = new Client({ ...clientOptions(endpoint), ssl: { ca: endpoint.ca } })
  return {
    close: () => client.close(),
    async request({ timeoutMs: requestTimeout = endpoint.timeoutMs, ...request }, signal) {
      const pending = client.transport.request(request, { requestTimeout })
      // `abort` returns the request, whose rejection Node would rethrow if a listener returned it.
      const abort = () => void pending.abort()
      signal?.addEventListener('abort', abort)
      try {
        const { statusCode, body } = await pending
        return { status: statusCode ?? 0, body }
      } finally {
        signal?.removeEventListener('abort', abort)
      }
    },
  }
}

async function elasticTransport(endpoint: Endpoint): Promise<Transport> {
  const { Client } = await import('@elastic/elasticsearch')
  const client = new Client({ ...clientOptions(endpoint), tls: { ca: endpoint.ca } })
  return {
    close: () => client.close(),
    async request({ timeoutMs: requestTimeout = endpoint.timeoutMs, ...request }, signal) {
      const options = { meta: true, retryOnTimeout: true, requestTimeout, signal } as const
      const { statusCode, body } = await client.transport.request(request, options)
      return { status: statusCode, body }
    },
  }
}

import { unique } from '../../support/collections.js'
import type { Context } from '../../support/context.js'
import { JeongbonError } from '../../support/errors.js'
import { strangerFault } from '../remote/faults.js'
import type { IndexSettings } from '../settings.js'
import { openCluster } from './cluster.js'

interface Node {
  readonly version: string
  /** Only Elasticsearch has it. */
  readonly build_flavor?: string
  readonly plugins?: { readonly name: string }[]
}

export async function probe(
  settings: IndexSettings,
  context: Context,
  needsVectors: boolean,
): Promise<string> {
  const cluster = await openCluster(settings, context)
  const { endpoint } = cluster
  const get = <Body>(path: string) => cluster.send<Body>({ method: 'GET', path }, undefined)
  try {
    // Not `GET /`, which minimal distributions lack.
    const about = await get<{ nodes?: Record<string, Node> }>('/_nodes/plugins')
    const nodes = Object.values(about?.nodes ?? {})
    const isElastic = settings.type === 'elasticsearch'
    if (nodes.length === 0 || nodes.some((node) => 'build_flavor' in node !== isElastic)) {
      throw strangerFault(endpoint)
    }

    const everyNodeHas = (plugin: string) =>
      nodes.every(({ plugins }) => plugins?.some(({ name }) => name === plugin))
    if (settings.nori && !everyNodeHas('analysis-nori')) {
      throw new JeongbonError('INDEX_REJECTED', `${endpoint.label} lacks the nori plugin.`, {
        hint: 'Install analysis-nori on every node, or remove index.nori: Korean works without it.',
      })
    }
    if (needsVectors && !isElastic && !everyNodeHas('opensearch-knn')) {
      throw new JeongbonError('INDEX_REJECTED', `${endpoint.label} lacks the k-NN plugin.`, {
        hint: 'Install opensearch-knn on every node, or set `embedding: none`.',
      })
    }

    const health = await get<{ status: string }>('/_cluster/health')
    if (health?.status === 'red') {
      throw new JeongbonError('INDEX_UNHEALTHY', `${endpoint.label} is red: shards are missing.`, {
        hint: 'Start the stopped nodes; GET /_cluster/allocation/explain names the cause.',
        retryable: true,
      })
    }
    const versions = unique(nodes.map(({ version }) => version)).join(' and ')
    return `${isElastic ? 'Elasticsearch' : 'OpenSearch'} ${versions}, ${health?.status}`
  } finally {
    await cluster.close()
  }
}

const SERVER_KEYS = ['url', 'ca', 'username', 'passwordEnv']
const CLUSTER_KEYS = [...SERVER_KEYS, 'apiKeyEnv', 'replicas', 'shards']

/**
 * Every `index.type` but `embedded`: the settings that it takes beside `timeoutMs`, and its module,
 * which is an `Adapter` (see open.ts). To add one, write its folder and give it a row.
 */
export const INDEX_SERVERS = {
  postgres: { keys: SERVER_KEYS, load: () => import('./postgres/index.js') },
  opensearch: { keys: [...CLUSTER_KEYS, 'nori'], load: () => import('./lucene/index.js') },
  elasticsearch: { keys: [...CLUSTER_KEYS, 'nori'], load: () => import('./lucene/index.js') },
  qdrant: { keys: CLUSTER_KEYS, load: () => import('./qdrant/index.js') },
  chroma: {
    keys: [...SERVER_KEYS, 'apiKeyEnv', 'tenant', 'database'],
    load: () => import('./chroma/index.js'),
  },
}

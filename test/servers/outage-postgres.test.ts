import { testOutage } from './outage-suite.js'
import { freshSchemaUrl } from './postgres-schema.js'
import { useServer } from './use-server.js'

useServer('postgres')

for (const point of ['outbox:vectors-stored', 'outbox:indexed', 'outbox:verified']) {
  testOutage('postgres', point, async () => ({
    catalog: await freshSchemaUrl(),
    index: { type: 'postgres' },
  }))
}

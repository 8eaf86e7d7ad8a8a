// Shows that search and writes go on when one node of a two-node OpenSearch cluster is killed.
// Usage: npx tsx bench/two-node.ts (it starts and removes the cluster; Linux, 2 GB of memory)
import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import { openIndex, probeIndex } from '../src/indexes/open.js'
import { indexSchema } from '../src/indexes/settings.js'
import { faultOf } from '../src/support/errors.js'
import {
  idOf,
  passage,
  scattered,
  times,
  uniqueAddress,
  weighted,
} from '../test/indexes/fixtures.js'
import { controlServer, openSearchClusterUrls } from '../test/servers/urls.js'

const PASSAGES = 2000
const NODES = ['opensearch-a', 'opensearch-b']
const settings = indexSchema.parse({
  type: 'opensearch',
  url: openSearchClusterUrls,
  shards: 2,
  replicas: 1,
})
const place = { folder: '' }
const context = { env: {} }
const numbered = (n: number) => passage(`${n}`, { terms: [`t${n}`], vector: scattered(n) })

async function untilHealth(status: 'green' | 'yellow'): Promise<void> {
  for (let seconds = 0; seconds < 300; seconds++) {
    const line = await probeIndex(settings, place, context).catch((error) => faultOf(error).message)
    if (line.endsWith(status)) return console.log(line)
    await sleep(1000)
  }
  throw new Error(`The cluster did not turn ${status}.`)
}

const index = await openIndex(settings, uniqueAddress(), place, context)

async function expectBothLegsFind(n: number): Promise<void> {
  for (const query of [{ terms: weighted(`t${n}`) }, { vector: scattered(n) }]) {
    const [hit] = await index.search({ ...query, filter: [], limit: 10 })
    assert.equal(hit?.id, idOf(`${n}`))
  }
}

try {
  await Promise.all(NODES.map((node) => controlServer('start', node)))
  await index.upsert(times(PASSAGES, numbered))
  await untilHealth('green')
  await expectBothLegsFind(0)

  let isOver = false
  const outage = sleep(2000)
    .then(() => controlServer('kill', 'opensearch-b'))
    .then(() => untilHealth('yellow'))
    .then(() => sleep(5000))
    .finally(() => {
      isOver = true
    })
  let rounds = 0
  let slowestMs = 0
  for (; !isOver; rounds++) {
    const startedAt = performance.now()
    await expectBothLegsFind(rounds % PASSAGES)
    slowestMs = Math.max(slowestMs, performance.now() - startedAt)
  }
  await outage
  console.log(
    `${2 * rounds} searches across the kill, all right; slowest pair ${Math.round(slowestMs)} ms`,
  )

  await index.upsert([numbered(PASSAGES)])
  await controlServer('start', 'opensearch-b')
  await untilHealth('green')
  for (const _ of NODES) await expectBothLegsFind(PASSAGES)
  assert.equal(await index.count(), PASSAGES + 1)
  console.log('A write made during the outage is found after it.')
} finally {
  await index.close()
  await Promise.all(NODES.map((node) => controlServer('reset', node)))
}

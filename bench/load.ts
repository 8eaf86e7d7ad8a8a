// 32 clients ask a server while amendments and revocations land from another process.
//   npm run build && npx tsx bench/load.ts [--minutes 10] [--models stand-in|local]
import { once } from 'node:events'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import { Pool } from 'undici'
import { openJeongbon } from '../src/index.js'
import { startCli } from '../test/support/cli.js'
import { startEmbeddingServer } from '../test/support/embedding-server.js'

const CLIENTS = 32
const DOCUMENTS = 100
const HOT_DOCUMENTS = 8
const CHANGE_EVERY_MS = 1_000
const TOPICS = ['출장비', '교육비', '식대', '숙박비', '통신비']

const { values } = parseArgs({
  options: {
    minutes: { type: 'string', default: '10' },
    models: { type: 'string', default: 'stand-in' },
  },
})
const folder = mkdtempSync(join(tmpdir(), 'jeongbon-load-'))
const standIn = values.models === 'local' ? undefined : await startEmbeddingServer()
const config = {
  ...(standIn && { embedding: { model: 'bigrams', url: standIn.url }, reranker: 'none' as const }),
  server: { limits: { requestsPerMinute: 1_000_000 } },
}
writeFileSync(join(folder, 'jeongbon.yaml'), JSON.stringify(config))
const jeongbon = await openJeongbon({ data: join(folder, '.jeongbon'), config })

/** What has been committed. `closure` names one unbroken time in which only `hr` may read. */
let truth = Array.from({ length: DOCUMENTS }, () => ({ version: 1, closure: 0 }))
const question = (at: number, topic: number) => `${at}사업부 ${TOPICS[topic]} 한도는 얼마인가요?`
const sentence = (at: number, topic: number, version: number) =>
  `${at}사업부 ${TOPICS[topic]} 한도는 월 ${version}만 원이다.`

/** Every amendment changes the first article, and so leaves the verified second one live. */
async function put(at: number, version: number, isClosed: boolean): Promise<void> {
  const articles = TOPICS.map(
    (name, topic) =>
      `## 제${topic + 1}조(${name})\n\n${sentence(at, topic, topic === 0 ? version : 7)}`,
  )
  const content = `# ${at}사업부 규정\n\n${articles.join('\n\n')}`
  const document = { id: `${at}`, content, readers: isClosed ? ['hr'] : undefined }
  const [failure] = (await jeongbon.documents.put(document, { allowWidening: true })).failures
  if (failure) throw new Error(failure.message)
}

for (let at = 0; at < DOCUMENTS; at++) {
  await put(at, 1, false)
  const answer = sentence(at, 1, 7)
  await jeongbon.qa.add({
    question: question(at, 1),
    answer,
    evidence: [{ document: `${at}`, quote: answer }],
  })
}
const isHr = (client: number) => client % 4 === 0
const newKey = (client: number) =>
  jeongbon.keys.create({ principals: [isHr(client) ? 'hr' : 'staff'] })
const keys = await Promise.all(Array.from({ length: CLIENTS }, (_, client) => newKey(client)))

const server = startCli(folder, ['serve', '--port', '0', '--json'])
server.stderr.resume()
const { url } = JSON.parse((await once(createInterface(server.stdout), 'line'))[0])
const pool = new Pool(url)
while (!(await fetch(`${url}/readyz`)).ok) await sleep(200)

const started = performance.now()
const isRunning = () => performance.now() - started < Number(values.minutes) * 60_000
const pick = (count: number) => Math.floor(Math.random() * count)
const pickDocument = () => pick(Math.random() < 0.7 ? HOT_DOCUMENTS : DOCUMENTS)
const changes = { amendments: 0, narrowings: 0, widenings: 0, keysRevoked: 0 }
const seen = { amendedSentences: 0, whileClosed: 0, shed: 0 }
const faults = { oldText: 0, forbiddenText: 0, revokedKeyServed: 0, otherStatus: 0 }
const latencies = new Map<string, number[]>()

const post = (key: string, path: string, body: object) =>
  pool.request({
    method: 'POST',
    path,
    headers: { authorization: `Bearer ${key}` },
    body: JSON.stringify(body),
  })

async function change(turn: number): Promise<void> {
  const at = pickDocument()
  const { version, closure } = truth[at]
  if (turn % 10 === 0) {
    const client = pick(CLIENTS)
    const old = keys[client]
    keys[client] = await newKey(client)
    await jeongbon.keys.revoke(old.id)
    const { statusCode, body } = await post(old.key, '/v1/search', { query: '식대' })
    await body.dump()
    if (statusCode !== 401) faults.revokedKeyServed++
    changes.keysRevoked++
  } else if (turn % 3 !== 0) {
    await put(at, version + 1, closure > 0)
    truth = truth.with(at, { version: version + 1, closure })
    changes.amendments++
  } else {
    truth = truth.with(at, { version, closure: 0 })
    await put(at, version, closure === 0)
    if (closure === 0) truth = truth.with(at, { version, closure: turn })
    changes[closure === 0 ? 'narrowings' : 'widenings']++
  }
}

async function askOnce(client: number): Promise<void> {
  const [before, key, sent, asked] = [truth, keys[client], performance.now(), pickDocument()]
  const text = question(asked, pick(3))
  const isSearch = Math.random() < 0.1
  const { statusCode, body } = await (isSearch
    ? post(key.key, '/v1/search', { query: text })
    : post(key.key, '/v1/ask', { question: text }))
  const reply = await body.text()
  if (statusCode !== 200) {
    if (reply.includes('"OVERLOADED"')) seen.shed++
    else if (statusCode !== 401 || keys[client] === key) faults.otherStatus++
    return
  }
  const path = isSearch ? 'search' : JSON.parse(reply).path
  if (!latencies.has(path)) latencies.set(path, [])
  latencies.get(path)?.push(performance.now() - sent)

  const wasClosed = (at: number) =>
    !isHr(client) && before[at].closure > 0 && before[at].closure === truth[at].closure
  if (wasClosed(asked)) seen.whileClosed++
  for (const [, at, topic, version] of reply.matchAll(/(\d+)사업부 (\S+) 한도는 월 (\d+)만/g)) {
    if (wasClosed(Number(at))) faults.forbiddenText++
    if (topic !== TOPICS[0]) continue
    if (Number(version) < before[Number(at)].version) faults.oldText++
    if (Number(version) > 1) seen.amendedSentences++
  }
}

const memory: { minute: number; residentMb: number; heapMb: number }[] = []
let cpuSeconds = 0
async function sample(): Promise<void> {
  const metrics = await (await fetch(`${url}/metrics`)).text()
  const read = (name: string) => Number(new RegExp(`^${name} (.*)$`, 'm').exec(metrics)?.[1])
  cpuSeconds = read('process_cpu_seconds_total')
  memory.push({
    minute: Math.floor((performance.now() - started) / 60_000),
    residentMb: read('process_resident_memory_bytes') / 1e6,
    heapMb: read('nodejs_heap_size_used_bytes') / 1e6,
  })
}

async function loop(pauseMs: number, step: (turn: number) => Promise<void>): Promise<void> {
  for (let turn = 1; isRunning(); turn++) await Promise.all([step(turn), pauseMs && sleep(pauseMs)])
}

try {
  const clients = keys.map((_, client) => loop(0, () => askOnce(client)))
  await Promise.all([...clients, loop(CHANGE_EVERY_MS, change), loop(5_000, sample)])
} finally {
  server.kill()
  await Promise.all([once(server, 'exit'), pool.close(), jeongbon.close(), standIn?.close()])
  rmSync(folder, { recursive: true })
}

const seconds = Number(values.minutes) * 60
const quantile = (list: number[], share: number) =>
  Math.round(list.toSorted((left, right) => left - right)[Math.floor(list.length * share)])
console.table(
  [...latencies].map(([path, list]) => ({
    path,
    requests: list.length,
    perSecond: Math.round((10 * list.length) / seconds) / 10,
    p50Ms: quantile(list, 0.5),
    p99Ms: quantile(list, 0.99),
  })),
)
console.table(
  [...new Set(memory.map(({ minute }) => minute))].map((minute) => {
    const samples = memory.filter((one) => one.minute === minute)
    const median = (key: 'residentMb' | 'heapMb') =>
      quantile(
        samples.map((one) => one[key]),
        0.5,
      )
    return { minute, residentMb: median('residentMb'), heapMb: median('heapMb') }
  }),
)
console.log({
  models: values.models,
  serverCpuSeconds: Math.round(cpuSeconds),
  changes,
  seen,
  faults,
})
process.exitCode = Object.values(faults).some(Boolean) ? 1 : 0

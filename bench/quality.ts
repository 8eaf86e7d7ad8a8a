// Retrieval quality on default settings, beside its parts and the peers; and how often `ask` answers.
// Usage: npx tsx bench/quality.ts CORPORA_FOLDER DATA_FOLDER [SET]…
// DATA_FOLDER keeps the vectors and the reranker's scores, so only the first run is slow.
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { loadConfig } from '../src/config/load.js'
import type { Settings } from '../src/config/schema.js'
import { openReadContext } from '../src/documents/read-context.js'
import { loadQuestions } from '../src/evaluation/questions.js'
import { evaluateRetrieval, type RetrievalReport } from '../src/evaluation/retrieval.js'
import { hashOf } from '../src/identity/hash.js'
import { Jeongbon } from '../src/library/jeongbon.js'
import { openReranker } from '../src/models/reranker.js'
import { embedQuery } from '../src/search/legs.js'
import { readExpectedEntries, readExpectedRevisions } from '../src/sync/index/expected.js'
import { readPassages } from '../src/sync/index/passages.js'
import { type Dependencies, Workspace } from '../src/workspace/workspace.js'
import { openLanceDb, openOrama } from './peers/engines.js'
import { printTable, scratchFolder, withInterval } from './support/measure.js'
import { plotIntervals } from './support/plot.js'
import { openRememberingEmbedder } from './support/remembering.js'

/** Each set of questions, and the set whose documents it asks about. */
const SETS = {
  'employee-questions': 'kr-law-issues',
  'kr-law-issues': 'kr-law-issues',
  'autorag-ko': 'autorag-ko',
  scifact: 'scifact',
}
const DEFAULT = 'Jeongbon, default'

const [corpora, data, ...chosen] = process.argv.slice(2)
if (!corpora || !data) throw new Error('Give the folder of the corpora, and one for the data.')

const logitsFile = join(data, 'logits.tsv')
const logitLines = existsSync(logitsFile) ? readFileSync(logitsFile, 'utf8').split('\n') : []
const logits = new Map(logitLines.map((line) => line.split('\t') as [string, string]))

const remembering: Partial<Dependencies> = {
  openEmbedder: openRememberingEmbedder,
  async openReranker(...args) {
    const reranker = await openReranker(...args)
    async function score(query: string, passages: readonly string[]) {
      const keyOf = (passage: string) => hashOf(reranker.fingerprint, query, passage)
      const unread = passages.filter((passage) => !logits.has(keyOf(passage)))
      for (const [at, logit] of (await reranker.score(query, unread)).entries()) {
        logits.set(keyOf(unread[at]), String(logit))
        appendFileSync(logitsFile, `${keyOf(unread[at])}\t${logit}\n`)
      }
      return passages.map((passage) => Number(logits.get(keyOf(passage))))
    }
    return { ...reranker, score }
  },
}

function open(settings: Settings): Promise<Workspace> {
  const { env } = process
  const config = loadConfig(settings, env)
  return Workspace.open({
    folder: resolve(data),
    config,
    context: { env },
    dependencies: remembering,
  })
}

const workspace = await open({})
const jeongbon = new Jeongbon(workspace)
const withRrf = new Jeongbon(await open({ search: { fusion: 'rrf', vectorWeight: 0.5 } }))

/** The peers index the very passages, terms and vectors that we do. */
async function evaluatePeers(tenant: string, path: string) {
  const { generation, today } = await openReadContext(workspace, {
    reader: { tenant, operator: true },
  })
  const documentOf = new Map<string, string>()
  const passages = await workspace.catalog.read(async (db) => {
    const rows = await db.selectFrom('documents').selectAll().where('tenant', '=', tenant).execute()
    const documents = new Map(rows.map((row) => [row.source_key, row.document_id]))
    const wanted = await readExpectedRevisions(db, tenant, [...documents.keys()], today)
    const entries = [...(await readExpectedEntries(db, generation, wanted)).values()].flat()
    for (const { id, sourceKey } of entries) documentOf.set(id, documents.get(sourceKey))
    return (await readPassages(db, generation, entries)).map((passage) => ({
      ...passage,
      level: 0,
    }))
  })
  const { questions } = await loadQuestions(path)
  const evaluate = ({ hybrid }) =>
    evaluateRetrieval(questions, async (text) => {
      const terms = [...new Set(generation.analyser.terms(text))]
      const found = await hybrid({ terms, vector: await embedQuery(generation, text), limit: 100 })
      return found.map((id) => documentOf.get(id))
    })
  return {
    'LanceDB, hybrid': await evaluate(await openLanceDb(scratchFolder(), passages)),
    'Orama, hybrid': await evaluate(await openOrama(passages)),
  }
}

const results: Record<string, Record<string, RetrievalReport>> = {}
for (const [set, tenant] of Object.entries(SETS)) {
  if (chosen.length > 0 && !chosen.includes(set)) continue
  const { corpus } = await loadQuestions(join(corpora, tenant))
  await jeongbon.sync({ tenant, path: corpus, name: 'corpus' })
  const [path, reader] = [join(corpora, set), { tenant, principals: [] }]
  const plain = { reader, rerank: false }
  const evaluation = await jeongbon.evaluate(path, { reader })
  if (evaluation.degraded[0]) throw new Error(evaluation.degraded[0].message)
  results[set] = {
    [DEFAULT]: evaluation,
    'Without the reranker': await jeongbon.evaluate(path, plain),
    'Keyword leg': await jeongbon.evaluate(path, { ...plain, mode: 'keyword' }),
    'Vector leg': await jeongbon.evaluate(path, { ...plain, mode: 'vector' }),
    'Both legs, equal RRF': await withRrf.evaluate(path, plain),
    ...(await evaluatePeers(tenant, path)),
  }
  if (set !== 'employee-questions') continue
  const answers = await jeongbon.answers.evaluate(join(path, 'questions.jsonl'), { reader })
  const { questions, unanswerable, wronglyAbstained, rightlyAbstained, correctCitations } = answers
  console.log(
    `ask answers ${questions - unanswerable - wronglyAbstained} of ${questions - unanswerable} ` +
      `answerable questions (${correctCitations} cite a labelled article), and ` +
      `${unanswerable - rightlyAbstained} of ${unanswerable} unanswerable.\n`,
  )
}
await Promise.all([jeongbon.close(), withRrf.close()])

const sets = Object.keys(results)
const systems = Object.keys(results[sets[0]])
const half = ({ perQuestion }: RetrievalReport, parity: number) => {
  const scores = perQuestion.filter((_, at) => at % 2 === parity).map(({ ndcg10 }) => ndcg10)
  return (scores.reduce((sum, score) => sum + score) / scores.length).toFixed(3)
}
const halves = (set: string) => [0, 1].map((at) => half(results[set][DEFAULT], at)).join(', ')
printTable([
  ['nDCG@10', ...sets],
  ...systems.map((name) => [name, ...sets.map((set) => withInterval(results[set][name].ndcg10))]),
  ['Default, on odd and even questions', ...sets.map(halves)],
])
writeFileSync(
  join(data, 'quality.svg'),
  plotIntervals(
    'nDCG@10, with 95% intervals',
    sets,
    systems,
    (set, name) => results[set][name].ndcg10,
  ),
)

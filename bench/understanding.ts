// What each part of understanding a question adds, and what it costs.
// Usage: npx tsx bench/understanding.ts CORPORA_FOLDER DATA_FOLDER [SET]…
import type { Settings } from '../src/config/schema.js'
import { estimate, ndcg, pairedDifference } from '../src/evaluation/metrics.js'
import { Jeongbon } from '../src/library/jeongbon.js'
import { unique } from '../src/support/collections.js'
import { printTable, withInterval } from './support/measure.js'
import {
  asAnotherEmbedder,
  halfOf,
  isRightPassage,
  type LabelledQuery,
  openSet,
  READER,
  readQueries,
} from './support/retrieval-sets.js'

const SETS = [
  'employee-questions',
  'office-qa',
  'easylaw',
  'kr-law-issues',
  'autorag-ko',
  'scifact',
]

interface Setup {
  readonly settings: Settings
  readonly isAnotherEmbedder?: boolean
  readonly mode?: 'keyword'
}

const plain = { reranker: 'none', search: { queryModel: false } } as const
/** Each of the first five adds one part to the one before. */
const SETUPS: Record<string, Setup> = {
  'Two legs at fixed weights': { settings: plain },
  '+ official words': { settings: { reranker: 'none' }, isAnotherEmbedder: true },
  '+ the tuned vector': { settings: { reranker: 'none', search: { fusion: 'weighted' } } },
  '+ weights that follow the query': { settings: { reranker: 'none' } },
  '+ the reranker: the default': { settings: {} },
  'The default, with untuned vectors': { settings: {}, isAnotherEmbedder: true },
  'Keywords alone, without our models': { settings: plain, mode: 'keyword' },
  'Keywords alone, with them': { settings: {}, mode: 'keyword' },
}

const [corpora, data, ...chosen] = process.argv.slice(2)
if (!data) throw new Error('Give the folder of the corpora, and one for the data.')

/** For an office, whether the right passage is first; otherwise nDCG@10 by document. */
async function score(jeongbon: Jeongbon, query: LabelledQuery, { mode }: Setup): Promise<number> {
  const perDocument = query.facts ? undefined : 1
  const { hits } = await jeongbon.search(query.text, { reader: READER, mode, perDocument })
  if (query.facts) return Number(hits.length > 0 && isRightPassage(query, hits[0]))
  const documents = hits.flatMap((hit) => [hit, ...hit.alsoIn]).map(({ document }) => document)
  return ndcg(unique(documents), query.relevant, 10)
}

for (const set of chosen.length > 0 ? chosen : SETS) {
  // The reranker and the legs' weights were fitted to the other half of the lawyers' queries.
  const all = await readQueries(corpora, set)
  const queries = all.filter((query) => set !== 'kr-law-issues' || halfOf(query) === 1)
  const rows = []
  let before: number[] | undefined
  for (const [name, setup] of Object.entries(SETUPS)) {
    const dependencies = setup.isAnotherEmbedder ? asAnotherEmbedder(data) : {}
    const jeongbon = new Jeongbon(await openSet(corpora, data, set, setup.settings, dependencies))
    const scores: number[] = []
    for (const query of queries) scores.push(await score(jeongbon, query, setup))
    await jeongbon.close()
    const gain = name.startsWith('+') ? withInterval(pairedDifference(scores, before)) : ''
    rows.push([name, withInterval(estimate(scores)), gain])
    before = scores
  }
  printTable([[`${set} (${queries.length})`, 'Score', 'Gain'], ...rows])
  console.log()
}

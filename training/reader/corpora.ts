import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { rememberingEmbedder } from '../../bench/support/remembering.js'
import type { Question } from '../../src/answers/question.js'
import { HITS_READ, readSpans, type Spans } from '../../src/answers/reader/read.js'
import { loadConfig } from '../../src/config/load.js'
import { openReadContext } from '../../src/documents/read-context.js'
import { type LabelledQuestion as Labelled, loadQuestions } from '../../src/evaluation/questions.js'
import { Jeongbon } from '../../src/library/jeongbon.js'
import { type Retrieval, retrieve } from '../../src/search/retrieve.js'
import { Workspace } from '../../src/workspace/workspace.js'

export type Mode = 'hybrid' | 'keyword'

export interface Corpus {
  readonly name: string
  readonly questions: readonly Labelled[]
  /** Searches and reads once, however often it is asked. */
  spansOf(question: Question, mode: Mode): Promise<Spans>
  /** Keeps the results of its searches for the next run. */
  close(): Promise<void>
}

/** Syncs the documents into a folder under `work`, unless an earlier run has. */
export async function openCorpus(
  name: string,
  documents: string,
  questionFiles: readonly string[],
  work: string,
): Promise<Corpus> {
  mkdirSync(join(work, 'searches'), { recursive: true })
  const folder = join(work, name)
  const isNew = !existsSync(folder)
  const config = loadConfig({}, process.env)
  const dependencies = { openEmbedder: rememberingEmbedder(join(work, 'queries.tsv')) }
  const workspace = await Workspace.open({
    folder,
    config,
    context: { env: process.env },
    dependencies,
  })
  if (isNew) await new Jeongbon(workspace).sync({ path: documents })
  const context = await openReadContext(workspace, {
    reader: { tenant: 'default', operator: true },
  })
  const { generation } = context
  if (!generation) throw new Error(`Nothing was synced from ${documents}.`)

  const searchesFile = join(work, 'searches', `${name}.json`)
  const searches: Record<string, Retrieval> = existsSync(searchesFile)
    ? JSON.parse(readFileSync(searchesFile, 'utf8'))
    : {}
  const known = Object.keys(searches).length
  const read = new Map<string, Spans>()
  return {
    name,
    questions: (await Promise.all(questionFiles.map(loadQuestions))).flatMap(
      (set) => set.questions,
    ),
    async spansOf(question, mode) {
      const search = `${mode} ${question.query}`
      searches[search] ??= await retrieve(context, question.query, { limit: HITS_READ, mode })
      const key = JSON.stringify([mode, question])
      const spans =
        read.get(key) ?? (await readSpans(context, generation, question, searches[search]))
      read.set(key, spans)
      return spans
    },
    async close() {
      if (Object.keys(searches).length > known)
        writeFileSync(searchesFile, JSON.stringify(searches))
      await workspace.close()
    },
  }
}

import { existsSync, statSync } from 'node:fs'
import { basename, join } from 'node:path'
import { z } from 'zod'
import { QUERY_CHARACTERS_MAX } from '../search/query.js'
import { groupBy } from '../support/collections.js'
import { UsageError } from '../support/errors.js'
import { readJsonLines } from '../support/lines.js'
import { readLabels } from './qrels.js'

export interface LabelledQuestion {
  readonly id: string
  readonly text: string
  /** A grade for each relevant document id; empty when the documents hold no answer. */
  readonly relevant: Record<string, number>
  /** Words that a right answer has. */
  readonly answer?: string
  /** The facts that a right answer has, each as a list of the ways to spell it. */
  readonly must?: readonly (readonly string[])[]
  /** The questions asked before it, oldest first. */
  readonly history?: readonly string[]
  /** Any label, such as `table`. Answers are reported for each. */
  readonly kind?: string
}

export interface QuestionSet {
  readonly questions: LabelledQuestion[]
  /** The documents of a BEIR folder, if it has them. */
  readonly corpus?: string
  /** Lines that were left out. Each message names its file and line. */
  readonly problems: { readonly line: number; readonly message: string }[]
}

type Report = (line: number, message: string) => void

const HINT =
  'Give a BEIR folder (queries.jsonl and qrels.tsv), or a JSON Lines file with lines such as ' +
  '{"text": "연차는 며칠인가요?", "relevant": ["leave.md"]}.'

const text = z.string().trim().min(1).normalize('NFC')
const identifier = z.union([text, z.int().transform(String)])
const relevance = z.union([
  identifier.transform((id) => ({ [id]: 1 })),
  z.array(identifier).transform((ids) => Object.fromEntries(ids.map((id) => [id, 1]))),
  z.record(text, z.number()),
])

const spellings = z.union([identifier.transform((one) => [one]), z.array(identifier).min(1)])
const facts = z.array(spellings).nullish()
const earlier = z
  .array(z.union([text, z.object({ question: text }).transform(({ question }) => question)]))
  .nullish()

/** Reads a BEIR folder or a JSON Lines file. A bad line costs the others nothing. */
export async function loadQuestions(path: string): Promise<QuestionSet> {
  const problems: QuestionSet['problems'] = []
  const report: Report = (line, message) => problems.push({ line, message })
  const isFolder = existsSync(path) && statSync(path).isDirectory()
  const questions = isFolder ? await readBeir(path, report) : await readQuestions(path, report)
  if (questions.length === 0) {
    const message = `${path} has no usable question. ${problems[0]?.message ?? ''}`.trim()
    throw new UsageError('QUESTIONS_UNUSABLE', message, { hint: HINT })
  }
  const corpus = isFolder ? firstFile(path, ['corpus.jsonl', 'corpus.jsonl.gz']) : undefined
  return { questions, ...(corpus && { corpus }), problems }
}

function firstFile(folder: string, names: readonly string[]): string | undefined {
  return names.map((name) => join(folder, name)).find((path) => existsSync(path))
}

/** BEIR keeps the queries of every split in one file, so those without a label are left out. */
async function readBeir(folder: string, report: Report): Promise<LabelledQuestion[]> {
  const required = (...names: string[]): string => {
    const path = firstFile(folder, names)
    if (path) return path
    throw new UsageError('QUESTIONS_UNUSABLE', `${folder} has no ${names.join(' or ')}.`, {
      hint: HINT,
    })
  }
  const queriesPath = required('queries.jsonl', 'queries.jsonl.gz')
  const labelsPath = required('qrels.tsv', 'qrels/test.tsv')
  const labels = groupBy(await readLabels(labelsPath, report), ({ question }) => question)
  const questions = (await readQuestions(queriesPath, report, [])).flatMap((question) => {
    const own = labels.get(question.id)
    labels.delete(question.id)
    if (!own) return []
    return {
      ...question,
      relevant: Object.fromEntries(own.map(({ document, grade }) => [document, grade])),
    }
  })
  for (const { line, question } of [...labels.values()].flat()) {
    report(
      line,
      `${basename(labelsPath)}: Line ${line} labels "${question}", which is not a query.`,
    )
  }
  return questions
}

async function readQuestions(
  path: string,
  report: Report,
  relevant?: [],
): Promise<LabelledQuestion[]> {
  const questions = new Map<string, LabelledQuestion>()
  for await (const record of readJsonLines(path)) {
    const reject = (message: string): void => report(record.line, `${basename(path)}: ${message}`)
    if ('fault' in record) {
      reject(record.fault.message)
      continue
    }
    const question = parseQuestion({ ...record.value, ...(relevant && { relevant }) }, record.line)
    if (typeof question === 'string') reject(`Line ${record.line} needs ${question}.`)
    else if (questions.has(question.id))
      reject(`Line ${record.line} repeats the id "${question.id}".`)
    else questions.set(question.id, question)
  }
  return [...questions.values()]
}

/** Returns the question, or what the record lacks. Without an id, its line number serves. */
function parseQuestion(record: Record<string, unknown>, line: number): LabelledQuestion | string {
  const fields = Object.fromEntries(
    Object.entries(record).map(([key, value]) => [key.trim().toLowerCase(), value]),
  )
  const id = identifier.safeParse(fields._id ?? fields.id ?? line).data
  const question = text.safeParse(fields.text ?? fields.question ?? fields.q).data
  const relevant = relevance.safeParse(fields.relevant ?? fields.documents).data
  const answer = identifier.safeParse(fields.answer).data
  if (!id) return 'an "id" that is text or a whole number'
  if (!question) return 'the question in "text"'
  if (question.length > QUERY_CHARACTERS_MAX) {
    return `a question of ${QUERY_CHARACTERS_MAX} characters at most`
  }
  if (!relevant) return '"relevant": a list of document ids, or [] if none has the answer'
  const [must, history] = [facts.safeParse(fields.must), earlier.safeParse(fields.history)]
  if (!must.success)
    return '"must" as a list of facts, each a list of spellings: [["15일", "15 days"]]'
  if (!history.success) return '"history" as a list of the earlier questions'
  const kind = identifier.safeParse(fields.kind).data
  return {
    ...{ id, text: question, relevant },
    ...(answer && { answer }),
    ...(must.data && { must: must.data }),
    ...(history.data && { history: history.data }),
    ...(kind && { kind }),
  }
}

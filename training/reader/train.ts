// Learns weights/reader.json, and prints how it does on each corpus when trained on the others.
// Usage: npx tsx training/reader/train.ts WORK_FOLDER STATUTES_CORPUS.jsonl
// The folder keeps the synced documents, and under searches/ what search found: delete that
// whenever search changes. held-out.jsonl there has every held-out answer, to read.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { find } from '../../src/answers/reader/find.js'
import type { ReaderWeights, Weights } from '../../src/answers/reader/model.js'
import { chooseAnswer } from '../../src/answers/reader/read.js'
import { answersSchema } from '../../src/config/answers.js'
import { verdictOf } from '../../src/evaluation/verdict.js'
import { groupBy } from '../../src/support/collections.js'
import { packageFile } from '../../src/support/package-file.js'
import { type Corpus, type Mode, openCorpus } from './corpora.js'
import { CONFIDENCE_DIRECTIONS, SPAN_DIRECTIONS, STATED_WEIGHTS } from './directions.js'
import {
  type Example,
  examplesOf,
  gradesOf,
  isRight,
  questionOf,
  questionsFor,
} from './examples.js'
import { fitChance, fitSoftmax } from './fit.js'

/** The hospital is not among them, so that it can show how an unseen organisation fares. */
const OFFICES = ['office-qa', 'factory', 'public-body', 'start-up']
const MODES: readonly Mode[] = ['hybrid', 'keyword']
const PENALTIES = { spans: 8, confidence: 15 }
const NO_CONFIDENCE = { defaultEmbedder: {}, otherEmbedder: {}, keywords: {} }

const [work, statutes] = process.argv.slice(2)
if (!work || !statutes) throw new Error('Give a work folder, and the corpus of the statutes.')
const corpora: Corpus[] = []
for (const name of OFFICES) {
  const folder = packageFile(`data/offices/${name}`)
  corpora.push(
    await openCorpus(
      name,
      join(folder, 'docs'),
      ['questions.jsonl', 'more-questions.jsonl'].map((file) => join(folder, file)),
      work,
    ),
  )
}
corpora.push(
  await openCorpus('statutes', statutes, [packageFile('data/statute-questions.jsonl')], work),
)

const examples: Example[] = []
for (const corpus of corpora)
  for (const mode of MODES) examples.push(...(await examplesOf(corpus, mode)))
const contests = examples
  .map((example) => ({
    corpus: example.corpus,
    options: example.spans.choices.map(({ features }) => features),
    grades: gradesOf(example),
  }))
  .filter(({ grades }) => grades.some(Boolean))

function fitSpans(without?: string): Weights {
  const own = contests.filter(({ corpus }) => corpus !== without)
  return {
    ...fitSoftmax(own, { directions: SPAN_DIRECTIONS, penalty: PENALTIES.spans }),
    ...STATED_WEIGHTS,
  }
}

// The confidence learns from answers of a reader that had not seen their corpus, as a user's are.
const heldOutSpans = new Map(corpora.map(({ name }) => [name, fitSpans(name)]))
const outcomes = examples.flatMap((example) => {
  const spans = heldOutSpans.get(example.corpus) as Weights
  const { signs, quotes } = chooseAnswer(example.spans, { spans, confidence: NO_CONFIDENCE })
  return quotes.length > 0 ? { ...example, features: signs, isRight: isRight(example, quotes) } : []
})

function fitConfidence(without?: string): ReaderWeights['confidence'] {
  const { cosine: _, ...relative } = CONFIDENCE_DIRECTIONS
  const fitFor = (mode: Mode, directions: Record<string, number>) =>
    fitChance(
      outcomes.filter((one) => one.mode === mode && one.corpus !== without),
      { directions, penalty: PENALTIES.confidence },
    )
  return {
    defaultEmbedder: fitFor('hybrid', CONFIDENCE_DIRECTIONS),
    otherEmbedder: fitFor('hybrid', relative),
    keywords: fitFor('keyword', relative),
  }
}

const threshold = answersSchema.parse({}).abstain.confidence
const answers = []
for (const corpus of corpora) {
  const weights = {
    spans: heldOutSpans.get(corpus.name) as Weights,
    confidence: fitConfidence(corpus.name),
  }
  for (const mode of MODES) {
    for (const labelled of questionsFor(corpus, mode)) {
      const read = async (one: Parameters<Corpus['spansOf']>[0]) =>
        chooseAnswer(await corpus.spansOf(one, mode), weights)
      const readings = (await find(read, questionOf(labelled), threshold)).map(
        ({ reading }) => reading,
      )
      const confidence = Math.max(...readings.map((reading) => reading.confidence))
      const quotes = readings.flatMap((one) =>
        one.confidence >= Math.min(threshold, confidence) ? one.quotes : [],
      )
      const answer = quotes.map(({ text }) => text).join('\n\n')
      const citations = quotes.map(({ chunk }) => ({ document: chunk.document }))
      const isRight = verdictOf(labelled, { answered: true, answer, citations }) === 'right'
      answers.push({
        corpus: corpus.name,
        mode,
        ...labelled,
        confidence,
        isRight,
        answer,
        citations,
        signs: readings[0]?.signs,
      })
    }
  }
  await corpus.close()
}

const percent = (part: number, whole: number) => `${Math.round((100 * part) / whole)}%`
const groups = [
  ...groupBy(answers, ({ corpus, mode }) => `${corpus}, ${mode}`),
  ...groupBy(
    answers.filter(({ corpus, mode }) => mode === 'hybrid' && corpus !== 'statutes'),
    ({ kind }) => `offices, ${kind}`,
  ),
]
for (const [name, own] of groups) {
  const given = own.filter(({ confidence }) => confidence >= threshold)
  const right = given.filter((one) => one.isRight).length
  const unanswerable = own.filter(({ kind }) => kind === 'unanswerable')
  const silent = unanswerable.filter((one) => !given.includes(one)).length
  const answerable = own.length - unanswerable.length
  const figures = [
    answerable > 0
      ? `right ${percent(right, answerable)} (${percent(own.filter((one) => one.isRight).length, answerable)} if never silent), wrong ${percent(given.length - right, given.length)}`
      : [],
    unanswerable.length > 0 ? `silent ${percent(silent, unanswerable.length)}` : [],
  ]
  console.log(`${name}: ${figures.flat().join(', ')}`)
}
writeFileSync(
  join(work, 'held-out.jsonl'),
  answers.map((one) => `${JSON.stringify(one)}\n`).join(''),
)
const weights: ReaderWeights = { spans: fitSpans(), confidence: fitConfidence() }
writeFileSync(packageFile('weights/reader.json'), `${JSON.stringify(weights, null, 2)}\n`)

// The model-written training data: each need in official wording, with the ways that people ask it.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { sha256 } from '../../src/identity/hash.js'
import { packageFile } from '../../src/support/package-file.js'

export interface Need {
  readonly official: string
  /** A sentence as a rulebook would state the answer. */
  readonly clause?: string
  /** The id of the statute's article that answers it. */
  readonly article?: string
  readonly questions: readonly string[]
  /** Questions that the query model never sees, so that they can train the ranker and test both. */
  readonly heldOut: readonly string[]
  /** Whether its whole subject or article is held out. */
  readonly isUnseen: boolean
}

const isOneIn = (count: number, key: string): boolean =>
  Number.parseInt(sha256(key).slice(0, 6), 16) % count === 0

/** Search is given a follow-up after the question that it builds on. */
const asSearched = (question: string): string => question.replace(' >> ', ' ')

function rowsIn(folder: string): string[][] {
  const path = packageFile(folder)
  return readdirSync(path)
    .filter((name) => name.endsWith('.tsv'))
    .sort()
    .flatMap((name) => readFileSync(join(path, name), 'utf8').trim().split('\n'))
    .map((line) => line.split('\t').map(asSearched))
}

function split(asked: string[], isUnseen: boolean, heldCount = 0) {
  const trained = isUnseen ? 0 : asked.length - heldCount
  return { questions: asked.slice(0, trained), heldOut: asked.slice(trained), isUnseen }
}

export function readNeeds(): Need[] {
  const pairs = rowsIn('data/query-pairs').flatMap((row): Need[] => {
    const [first = '', official = '', clause, ...asked] = row
    if (clause !== undefined) return [{ official, clause, ...split(asked, isOneIn(25, first)) }]
    return first === 'question' ? [] : [{ official, ...split([first], false) }]
  })
  const articles = rowsIn('data/article-questions').map(
    ([article = '', official = '', ...asked]) => {
      // Each line starts its questions elsewhere, so that the one held out is not always a fragment.
      const start = official.length % asked.length
      const turned = [...asked.slice(start), ...asked.slice(0, start)]
      const heldCount = isOneIn(4, official) ? 1 : 0
      return { official, article, ...split(turned, isOneIn(12, article), heldCount) }
    },
  )
  return [...pairs, ...articles]
}

/** Single concepts. A concept's official terms are wordings too, which lead to the other language. */
export function readGlossary(): { official: string; wordings: string[] }[] {
  const lines = readFileSync(packageFile('data/query-glossary.tsv'), 'utf8').trim().split('\n')
  return lines.map((line) => ({
    official: line.split('\t', 2).join(' ').replaceAll('|', ' '),
    wordings: line.split(/[\t|]/),
  }))
}

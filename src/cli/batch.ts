import { statSync } from 'node:fs'
import { type Fault, faultOf, JeongbonError, UsageError } from '../support/errors.js'
import type { Invocation } from './invocation.js'

/** Exactly one of a text and a batch file. */
export function checkOneOf(
  kind: 'query' | 'question',
  text: string | undefined,
  batch: string | undefined,
): void {
  if ((text === undefined) === (batch === undefined)) {
    throw new UsageError('USAGE', `Give either a ${kind} or --batch FILE.`, {
      hint: `Put a ${kind} of several words in quotes.`,
    })
  }
  if (batch === undefined || batch === '-') return
  const found = statSync(batch, { throwIfNoEntry: false })
  if (!found || found.isDirectory()) {
    throw new UsageError('FILE_UNREADABLE', `${batch} is not a file.`, {
      hint: 'Give a JSONL file of _id and text.',
    })
  }
}

/**
 * Answers each `{_id, text}` line of a file, or of standard input for `-`, with one line of JSON.
 * A line that fails gets `error` and the fields of `empty`, and costs the others nothing.
 */
export async function runBatch(
  cli: Invocation,
  file: string,
  empty: object,
  respond: (text: string, record: Readonly<Record<string, unknown>>) => Promise<object>,
): Promise<void> {
  const { readJsonLines } = await import('../support/lines.js')
  const { keyAmong } = await import('../connectors/listing.js')
  for await (const read of readJsonLines(file === '-' ? process.stdin : file)) {
    const record = 'value' in read ? read.value : {}
    const _id = record[keyAmong(record, ['_id', 'id']) ?? ''] ?? null
    const text = record[keyAmong(record, ['text', 'query', 'question']) ?? '']
    let outcome: object | undefined
    let error: Fault =
      'fault' in read
        ? read.fault
        : { code: 'QUERY_INVALID', message: 'It has no "text". Give the query as a string.' }
    try {
      if (typeof text === 'string') outcome = await respond(text, record)
    } catch (thrown) {
      const isOfThisLine =
        thrown instanceof JeongbonError &&
        (!(thrown instanceof UsageError) || thrown.code.startsWith('QUERY_'))
      if (!isOfThisLine) throw thrown
      error = faultOf(thrown)
    }
    if (!outcome) {
      cli.notice(`${file}:${read.line}: ${error.message}`)
      cli.hasProblems = true
    }
    await cli.write(
      `${JSON.stringify({ _id, ...(outcome ?? { ...empty, error: { ...error, line: read.line } }) })}\n`,
    )
  }
}

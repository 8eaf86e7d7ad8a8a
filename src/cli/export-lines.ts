import { writeFile } from 'node:fs/promises'
import { messageOf, UsageError } from '../support/errors.js'
import type { Invocation } from './invocation.js'
import { counted } from './text.js'

/** Writes JSON Lines to a file, or else to standard output, where --json makes one value of them. */
export async function exportLines(
  cli: Invocation,
  text: string,
  file: string | undefined,
  noun: string,
): Promise<void> {
  const lines = text.split('\n').filter(Boolean)
  const exported = lines.length
  if (file === undefined || file === '-') {
    if (!cli.flags.json) return cli.write(text)
    return cli.print({ exported, rows: lines.map((line) => JSON.parse(line)) }, String)
  }
  await writeFile(file, text, { mode: 0o600 }).catch((cause: unknown) => {
    throw new UsageError('FILE_UNWRITABLE', `Cannot write ${file} (${messageOf(cause)}).`, {
      hint: 'Give a path in a folder that you may write to.',
      cause,
    })
  })
  await cli.print({ exported }, () => `Wrote ${counted(exported, noun)} to ${file}.`)
}

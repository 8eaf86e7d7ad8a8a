/** Past this, a log that nobody reads loses lines instead of filling the memory. */
const BACKLOG_BYTES_MAX = 4 * 2 ** 20

export type Level = 'info' | 'warn' | 'error'

export type WriteLine = (line: string) => void

export function writeToStandardError(line: string): void {
  if (process.stderr.writableLength < BACKLOG_BYTES_MAX) process.stderr.write(`${line}\n`)
}

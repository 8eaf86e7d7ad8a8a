/** Past this, a log that nobody reads loses lines instead of filling the memory. */
const BACKLOG_BYTES_MAX = 4 * 2 ** 20

/** Other notices, and the rest of these, may quote a path or a service's own words. */
const SAFE_NOTICE = /^(?:Downloading .*|\d+ answers were not logged|The model runs on the CPU)/

export function safePartOf(notice: string): string | undefined {
  return SAFE_NOTICE.exec(notice)?.[0]
}

export type Level = 'info' | 'warn' | 'error'

export type WriteLine = (line: string) => void

export function writeToStandardError(line: string): void {
  if (process.stderr.writableLength < BACKLOG_BYTES_MAX) process.stderr.write(`${line}\n`)
}

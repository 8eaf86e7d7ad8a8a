import type { StateBlock } from 'markdown-it'

/**
 * A markdown-it block rule that gives one `pipe_table` token, whose content is the header line
 * and the rows. The built-in rule drops cells beyond the header's, and makes three tokens a cell.
 */
export function pipeTableRule(
  state: StateBlock,
  startLine: number,
  endLine: number,
  silent: boolean,
): boolean {
  const rowAt = (line: number): string | undefined => {
    if (line >= endLine || (state.sCount[line] ?? 0) < state.blkIndent) return undefined
    const start = (state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0)
    const text = state.src.slice(start, state.eMarks[line])
    return text.includes('|') ? text : undefined
  }

  const delimiter = rowAt(startLine + 1)
  if (!delimiter?.includes('-') || /[^-|:\s]/.test(delimiter)) return false
  const header = rowAt(startLine)
  if (!header) return false
  if (silent) return true

  const lines = [header]
  state.line = startLine + 2
  for (let row = rowAt(state.line); row && !/^(?:#+ |```)/.test(row); row = rowAt(++state.line)) {
    lines.push(row)
  }
  state.push('pipe_table', '', 0).content = lines.join('\n')
  return true
}

export function cellsOf(line: string): string[] {
  const cells = line.trim().split(/(?<!\\)\|/)
  if (cells[0] === '') cells.shift()
  if (cells.at(-1) === '') cells.pop()
  return cells.map((cell) => cell.trim().replaceAll('\\|', '|'))
}

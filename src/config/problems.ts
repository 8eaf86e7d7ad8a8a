import type { z } from 'zod'

type Issue = z.core.$ZodIssue

/** The first problem that a schema found, as one clause that names the key. */
export function describeProblem(error: z.ZodError): string {
  const { path, message } = innermost(error.issues[0] as Issue)
  const reason = message.replace(/^Invalid (?:input|option): /, '').replace(/\.$/, '')
  return path.length > 0 ? `${path.map(String).join('.')}: ${reason}` : reason
}

/** Of a union's branches, the one that the value came closest to is the one that was meant. */
function innermost(issue: Issue): Pick<Issue, 'path' | 'message'> {
  if (issue.code !== 'invalid_union' || issue.message !== 'Invalid input') return issue
  const branches = issue.errors.flatMap((issues) => issues.slice(0, 1))
  const isWrongKind = ({ code, path }: Issue): boolean =>
    path.length === 0 && (code === 'invalid_type' || code === 'invalid_value')
  const meant = branches.find((branch) => !isWrongKind(branch))
  if (meant) return innermost({ ...meant, path: [...issue.path, ...meant.path] })
  const expected = branches.map(({ message }) => /expected ([^,]+)/.exec(message)?.[1] ?? message)
  return { path: issue.path, message: `expected ${expected.join(' or ')}` }
}

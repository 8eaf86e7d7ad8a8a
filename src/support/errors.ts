/** Upper snake case, such as `INDEX_UNREACHABLE`. */
export type ErrorCode = Uppercase<string>

/** Programs branch on `code`; people read `message` (what, where) and `hint` (what to do). */
export class JeongbonError extends Error {
  override readonly name = 'JeongbonError'
  readonly code: ErrorCode
  readonly hint: string
  /** Whether the same call may succeed later with nothing changed. */
  readonly retryable: boolean

  constructor(
    code: ErrorCode,
    message: string,
    options: { hint: string; retryable?: boolean; cause?: unknown },
  ) {
    super(message, options)
    this.code = code
    this.hint = options.hint
    this.retryable = options.retryable ?? false
  }
}

/** The caller's mistake in a flag, an argument or a setting. The CLI exits 2 on these. */
export class UsageError extends JeongbonError {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** An error as reports and the catalog hold it. The message includes the hint. */
export interface Fault {
  readonly code: ErrorCode
  readonly message: string
}

export function faultOf(error: unknown): Fault {
  if (error instanceof JeongbonError) {
    return { code: error.code, message: `${error.message} ${error.hint}` }
  }
  return { code: 'UNEXPECTED', message: messageOf(error) }
}

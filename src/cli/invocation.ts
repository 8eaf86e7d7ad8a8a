import { once } from 'node:events'
import type { Command } from 'commander'
import type { Jeongbon } from '../library/jeongbon.js'
import type { OpenOptions } from '../library/open.js'
import type { Reader } from '../policy/types.js'
import type { Degradation } from '../search/types.js'
import type { Context } from '../support/context.js'
import type { JeongbonError } from '../support/errors.js'
import { ProgressLine } from './progress.js'
import { oneLine, printable } from './text.js'

export const INTERRUPTED = 130

interface GlobalFlags {
  readonly json?: boolean
  readonly tenant: string
  readonly data: string
  readonly config?: string
}

/** One run of the command line: its flags, its output, and the library that it opens. */
export class Invocation {
  /** Set by a command that finished with failures, so that the exit status is 1. */
  hasProblems = false
  /** How long a clean stop may take. Ending the process is always safe for the catalog. */
  stopGraceMs = 5_000
  readonly #program: Command
  readonly #progress = new ProgressLine(process.stderr)
  readonly #stop = new AbortController()
  readonly #opened: Jeongbon[] = []

  constructor(program: Command) {
    this.#program = program
    for (const name of ['SIGINT', 'SIGTERM'] as const) {
      // The first signal asks for a clean stop. A second finds no listener, and ends the process.
      process.once(name, () => {
        this.#stop.abort()
        setTimeout(() => process.exit(INTERRUPTED), this.stopGraceMs).unref()
      })
    }
  }

  get flags(): GlobalFlags {
    return this.#program.opts()
  }

  get signal(): AbortSignal {
    return this.#stop.signal
  }

  /** For a call that acts as the operator. */
  get operator(): { tenant: string; signal: AbortSignal } {
    return { tenant: this.flags.tenant, signal: this.signal }
  }

  /** For a command that covers every tenant unless --tenant is given. */
  get namedTenant(): string | undefined {
    return this.#program.getOptionValueSource('tenant') === 'cli' ? this.flags.tenant : undefined
  }

  get context(): Context {
    return {
      env: process.env,
      onProgress: (progress) => this.#progress.show(progress),
      onNotice: (message) => this.notice(message),
    }
  }

  /** Without principals, the operator, who sees everything. */
  reader(principals: readonly string[] | undefined): Reader {
    const { tenant } = this.flags
    return principals ? { tenant, principals } : { tenant, operator: true }
  }

  /** Without `create`, a command leaves no new data folder behind. */
  async open({ create = false, ...options }: OpenOptions = {}): Promise<Jeongbon> {
    const { openJeongbon } = await import('../library/open.js')
    const { data, config } = this.flags
    const jeongbon = await openJeongbon({ data, config, create, ...this.context, ...options })
    this.#opened.push(jeongbon)
    return jeongbon
  }

  /** One line of JSON with --json, else the text for people. */
  async print(value: unknown, forPeople: () => string): Promise<void> {
    await this.write(`${this.flags.json ? JSON.stringify(value) : printable(forPeople())}\n`)
  }

  /** Writes to standard output as it is. */
  async write(text: string): Promise<void> {
    this.#progress.clear()
    if (!process.stdout.write(text)) await once(process.stdout, 'drain')
  }

  notice(message: string): void {
    this.#progress.clear()
    process.stderr.write(`${printable(message)}\n`)
  }

  /** Warns of parts that failed. A reranker out of time, or an unusable rewrite, is no failure. */
  noteDegraded(degraded: readonly Degradation[]): void {
    for (const { part, code, message } of degraded) {
      const name = part === 'keyword' || part === 'vector' ? `${part} search` : part
      this.notice(`Warning: without the ${name}. ${message}`)
      const isOptional = part === 'rewriter' && code !== 'REWRITE_UNAVAILABLE'
      if (code !== 'RERANK_OUT_OF_TIME' && !isOptional) this.hasProblems = true
    }
  }

  printError({ code, message, hint }: JeongbonError): void {
    this.notice(oneLine(`jeongbon: ${message} ${hint}`))
    if (!this.flags.json) return
    process.stdout.write(`${JSON.stringify({ error: { code, message, hint } })}\n`)
  }

  async close(): Promise<void> {
    this.#progress.clear()
    await Promise.allSettled(this.#opened.map((jeongbon) => jeongbon.close()))
  }
}

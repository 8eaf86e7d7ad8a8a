/** A resource that opens on first use. A failure is not remembered: the next use tries again. */
export class Lazy<T extends { close(): Promise<void> }> {
  readonly #open: () => Promise<T>
  #opened: Promise<T> | undefined

  constructor(open: () => Promise<T>) {
    this.#open = open
  }

  get(): Promise<T> {
    this.#opened ??= this.#open().catch((error: unknown) => {
      this.#opened = undefined
      throw error
    })
    return this.#opened
  }

  async close(): Promise<void> {
    const resource = await this.#opened?.catch(() => undefined)
    this.#opened = undefined
    await resource?.close()
  }
}

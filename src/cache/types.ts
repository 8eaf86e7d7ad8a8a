/**
 * Finished answers by exact key: a disposable copy that only saves time.
 *
 * `get` and `set` never reject and never wait long: a store that is down, full or hanging is a
 * miss. `clear` and `count` do reject, because a purge must know whether the text is gone.
 */
export interface AnswerCache {
  get(tenant: string, key: string): Promise<string | undefined>
  set(tenant: string, key: string, value: string, ttlSeconds: number): Promise<void>
  /** Erases every entry of the tenant. */
  clear(tenant: string): Promise<void>
  /** The tenant's entries that have not expired. */
  count(tenant: string): Promise<number>
  close(): Promise<void>
}

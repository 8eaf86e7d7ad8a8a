import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from '@photostructure/sqlite'
import { JeongbonError, messageOf } from '../support/errors.js'
import { createPrivateFile } from '../support/private-files.js'
import { withRetries } from '../support/retry.js'
import type { AnswerCache } from './types.js'

const ENTRIES_MAX = 100_000
const LOCK_WAIT_MS = 20
const ERASE_WAIT_MS = 2_000
const DAMAGED = /not a database|malformed/

export interface EmbeddedCache extends AnswerCache {
  /** Erases the entries of every tenant that have expired. */
  collect(): Promise<void>
}

/** A file of its own, so that it never waits for a sync or for the disk. It holds the newest entries. */
export function openEmbeddedCache(folder: string, now: () => number): EmbeddedCache {
  const file = join(folder, 'cache.sqlite')
  let opened: ReturnType<typeof connect> | undefined

  function close(): void {
    opened?.db.close()
    opened = undefined
  }

  function use<T>(work: (cache: ReturnType<typeof connect>) => T): T {
    try {
      if (!opened) createPrivateFile(file)
      opened ??= connect(file)
      return work(opened)
    } catch (cause) {
      if (DAMAGED.test(messageOf(cause))) {
        close()
        for (const ending of ['', '-wal', '-shm']) rmSync(file + ending, { force: true })
      }
      throw new JeongbonError('CACHE_UNUSABLE', `Cannot use ${file}: ${messageOf(cause)}.`, {
        hint: 'Run the command again, or stop every Jeongbon process and delete the file.',
        retryable: true,
        cause,
      })
    }
  }

  const quietly = async <T>(work: Parameters<typeof use<T>>[0]): Promise<T | undefined> => {
    try {
      return use(work)
    } catch {
      return undefined
    }
  }

  /** Deleted rows are overwritten, but the write-ahead log holds them until it is emptied. */
  async function erase(condition: string, value: string | number): Promise<void> {
    if (!existsSync(file)) return
    await withRetries(async () =>
      use(({ db }) => {
        db.exec(`pragma busy_timeout = ${ERASE_WAIT_MS}`)
        try {
          db.prepare(`delete from entries where ${condition}`).run(value)
          const { busy } = db.prepare('pragma wal_checkpoint(truncate)').get()
          if (busy) throw new Error('another process keeps it locked')
        } finally {
          db.exec(`pragma busy_timeout = ${LOCK_WAIT_MS}`)
        }
      }),
    )
  }

  return {
    get: (tenant, key) => quietly(({ get }) => get.get(tenant, key, now())?.value),
    async set(tenant, key, value, ttlSeconds) {
      await quietly(({ set, trim }) => {
        const { lastInsertRowid } = set.run(tenant, key, value, now() + ttlSeconds * 1000)
        trim.run(Number(lastInsertRowid) - ENTRIES_MAX)
      })
    },
    clear: (tenant) => erase('tenant = ?', tenant),
    collect: () => erase('expires_at <= ?', now()),
    count: async (tenant) =>
      existsSync(file) ? use(({ count }) => count.get(tenant, now()).entries) : 0,
    close: async () => close(),
  }
}

function connect(file: string) {
  const db = new DatabaseSync(file, { timeout: LOCK_WAIT_MS })
  try {
    db.exec(`pragma journal_mode = wal; pragma synchronous = normal; pragma secure_delete = on;
      create table if not exists entries (
        tenant text not null, key text not null, expires_at real not null, value text not null,
        unique (tenant, key)
      )`)
    return {
      db,
      get: db.prepare('select value from entries where tenant = ? and key = ? and expires_at > ?'),
      set: db.prepare('replace into entries (tenant, key, value, expires_at) values (?, ?, ?, ?)'),
      trim: db.prepare('delete from entries where rowid <= ?'),
      count: db.prepare(
        'select count(*) as entries from entries where tenant = ? and expires_at > ?',
      ),
    }
  } catch (error) {
    db.close()
    throw error
  }
}

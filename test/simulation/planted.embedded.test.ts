import { afterEach, expect, test, vi } from 'vitest'
import { readDocuments } from '../../src/catalog/documents.js'
import { renewEpoch } from '../../src/catalog/tenants.js'
import { readMissingVectors } from '../../src/catalog/vectors.js'
import { commitChanges } from '../../src/documents/commit.js'
import { sourceKeyOf } from '../../src/identity/ids.js'
import { mayRead } from '../../src/policy/readers.js'
import { commitBatch } from '../../src/sync/index/commit-batch.js'
import { ensureEntries } from '../../src/sync/index/index-stage.js'
import { linkMoves } from '../../src/sync/parse/link-moves.js'
import { recordFetched } from '../../src/sync/scan/record-fetched.js'
import { salvageReaders } from '../../src/sync/scan/salvage-readers.js'
import { holdWidenings } from '../../src/sync/widening/hold.js'
import { seedsFrom, simulate } from './simulate.js'

vi.mock('../../src/catalog/tenants.js', { spy: true })
vi.mock('../../src/catalog/vectors.js', { spy: true })
vi.mock('../../src/policy/readers.js', { spy: true })
vi.mock('../../src/sync/index/index-stage.js', { spy: true })
vi.mock('../../src/sync/scan/record-fetched.js', { spy: true })
vi.mock('../../src/sync/index/commit-batch.js', { spy: true })
vi.mock('../../src/sync/widening/hold.js', { spy: true })
vi.mock('../../src/sync/scan/salvage-readers.js', { spy: true })
vi.mock('../../src/sync/parse/link-moves.js', { spy: true })
afterEach(() => {
  vi.resetAllMocks()
})

/** Replaces a function with a faulty one, which may call the real one. */
function plant(target, faulty) {
  const mock = vi.mocked(target)
  const real = (...args) => {
    mock.mockReset()
    try {
      return target(...args)
    } finally {
      plant(target, faulty)
    }
  }
  mock.mockImplementation((...args) => faulty(real, ...args))
}

/** The promise that each breaks, where and what it is, and a seed from which it is soon met. */
const BUGS = {
  'activating before verifying': [
    /Findable/,
    ensureEntries,
    (real, ...args) =>
      real(...args).catch((error) => {
        if (error.code !== 'INDEX_UNVERIFIED') throw error
      }),
    74,
  ],
  'activating without compare-and-set': [
    /Findable|Current|Converges/,
    commitBatch,
    async (real, db, batch, claim, ...rest) => {
      const rows = await db
        .selectFrom('outbox')
        .selectAll()
        .where('lease', '=', batch.lease.id)
        .execute()
      return real(db, batch, { ...claim, rows }, ...rest)
    },
    6,
  ],
  'letting old work beat newer': [
    /Current|Permitted/,
    recordFetched,
    async (real, db, attempt, ...rest) => {
      const { sequence } = await db
        .selectFrom('tenants')
        .select('sequence')
        .where('tenant', '=', attempt.tenant)
        .executeTakeFirstOrThrow()
      return real(db, { ...attempt, sequence }, ...rest)
    },
    66,
  ],
  'narrowing readers only with the new text': [
    /Permitted/,
    recordFetched,
    async (real, db, attempt, fetched, changeTokenOf) => {
      const keys = fetched.map(({ entry }) => sourceKeyOf(attempt.tenant, attempt.name, entry.id))
      const before = await readDocuments(db, attempt.tenant, keys)
      await real(db, attempt, fetched, changeTokenOf)
      for (const { source_key, readers } of before) {
        const [after] = await readDocuments(db, attempt.tenant, [source_key])
        await commitChanges(db, [{ before: after, after: { ...after, readers } }])
      }
    },
    295,
  ],
  'letting a slip widen access': [/Meant/, holdWidenings, () => {}],
  'forgetting the readers of a broken file': [/Permitted/, salvageReaders, () => [], 107],
  'taking every new name for a new document': [/Current/, linkMoves, () => {}, 2],
  'leaving readers to the index': [/Permitted/, mayRead, () => true],
  'keeping the epoch, so that caches go stale': [
    /Current|Permitted|Findable/,
    renewEpoch,
    () => {},
  ],
  'embedding without looking for a stored vector': [
    /Minimal/,
    readMissingVectors,
    (_real, _db, _space, hashes) => hashes,
  ],
}

test.each(Object.keys(BUGS))(
  'the simulation catches %s',
  async (name) => {
    const [promise, target, faulty, firstSeed = 1] = BUGS[name]
    plant(target, faulty)
    await expect(simulate(seedsFrom(firstSeed, 1000))).rejects.toThrow(promise)
  },
  600_000,
)

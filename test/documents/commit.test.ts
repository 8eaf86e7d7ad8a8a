import { expect, test } from 'vitest'
import { findDocument, storedReaders } from '../../src/catalog/documents.js'
import { readTenant } from '../../src/catalog/tenants.js'
import { commitChanges } from '../../src/documents/commit.js'
import { createSite } from '../support/site.js'

/** A synced document. `commit` changes its row, or removes it, and says what followed. */
async function syncedDocument() {
  const site = await createSite({ 'leave.md': 'Leave is 20 days.' }, { embedding: 'none' })
  await site.sync()
  return (columns: object | null, { isHistoryChanged = false, ...options } = {}) =>
    site.workspace.catalog.write('default', async (db) => {
      await db.deleteFrom('outbox').execute()
      const { epoch } = await readTenant(db, 'default')
      const before = await findDocument(db, 'default', 'leave.md')
      const after = columns && { ...before, ...columns }
      await commitChanges(db, [{ before, after, isHistoryChanged }], options)
      const tenant = await readTenant(db, 'default')
      const work = await db.selectFrom('outbox').select('state').execute()
      return {
        queued: work.map(({ state }) => state),
        isEpochRenewed: tenant.epoch !== epoch,
        nextChange: tenant.next_change_day,
      }
    })
}

const NOTHING = { queued: [], isEpochRenewed: false, nextChange: null }
const SERVED_OTHERWISE = { queued: ['pending'], isEpochRenewed: true, nextChange: null }

test('a change that no reader can notice queues nothing and keeps cached answers', async () => {
  const commit = await syncedDocument()
  expect(await commit({})).toEqual(NOTHING)
  expect(await commit({ legal_hold: 'case 7', fingerprint: null })).toEqual(NOTHING)
})

test('a change to what is served queues index work and drops cached answers', async () => {
  const commit = await syncedDocument()
  expect(await commit({ readers: storedReaders([['hr']]) })).toEqual(SERVED_OTHERWISE)
  expect(await commit({ path: 'old/leave.md' })).toEqual(SERVED_OTHERWISE)
  expect(await commit({}, { isHistoryChanged: true })).toEqual(SERVED_OTHERWISE)
  expect(await commit({ listed: 0, deleted_at: 1, active_revision: null })).toEqual(
    SERVED_OTHERWISE,
  )
})

test('staging queues index work, and keeps cached answers until the activation', async () => {
  const commit = await syncedDocument()
  expect(await commit({ staged: 1 })).toEqual({ ...NOTHING, queued: ['pending'] })
  expect(await commit({ staged: 0 }, { indexed: 'staged' })).toEqual(NOTHING)
})

test("the tenant's next day of change follows its documents", async () => {
  const commit = await syncedDocument()
  const announce = () => commit({ next_change_day: '2999-01-01' })
  expect(await announce()).toEqual({ ...SERVED_OTHERWISE, nextChange: '2999-01-01' })
  // When that day comes the index has the passages already, so no sync need wait for it.
  expect(await commit({ next_change_day: null }, { indexed: 'all' })).toEqual({
    ...SERVED_OTHERWISE,
    queued: ['background'],
  })
  await announce()
  expect(await commit(null)).toEqual({ ...NOTHING, isEpochRenewed: true })
})

import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { inspect } from 'node:util'
import { afterAll, expect, onTestFinished } from 'vitest'
import { openIndex, probeIndex } from '../../../src/indexes/open.js'
import { indexSchema } from '../../../src/indexes/settings.js'
import { JeongbonError } from '../../../src/support/errors.js'
import { uniqueAddress } from '../../indexes/fixtures.js'
import { urls } from '../urls.js'

export const isLongRun = Boolean(process.env.JEONGBON_TEST_LONG)

export const place = { folder: mkdtempSync(join(tmpdir(), 'jeongbon-servers-')) }
afterAll(() => rmSync(place.folder, { recursive: true }))

/** Opens indexes as the product does, on the test server unless the settings name another URL. */
export function serverIndex(type) {
  const settingsWith = (settings) => indexSchema.parse({ type, url: urls[type], ...settings })
  const open = (address, { env = process.env, ...settings } = {}) =>
    openIndex(settingsWith(settings), address, place, { env })

  return {
    type,
    open,
    probe: ({ env = process.env, ...settings } = {}) =>
      probeIndex(settingsWith(settings), place, { env }),

    /** Closed and dropped when the test ends. */
    async openForTest(settings = {}, address = uniqueAddress()) {
      const index = await open(address, settings)
      onTestFinished(async () => {
        await index.close()
        const direct = await open(address)
        await direct.drop()
        await direct.close()
      })
      return index
    },
  }
}

export const SECRET = 's3cr3t/p@ss:%41#word'

/** The error that the call must reject with, after checking that no form of SECRET is inside. */
export async function faultFrom(call: Promise<unknown>) {
  const error = await call.then(
    () => expect.fail('The call did not reject.'),
    (reason) => reason,
  )
  expect(error).toBeInstanceOf(JeongbonError)
  const everything = inspect(error, { depth: null, showHidden: true, maxStringLength: null })
  expect(everything).not.toContain('s3cr3t')
  expect(everything).not.toContain(btoa(`kim:${SECRET}`))
  return error
}

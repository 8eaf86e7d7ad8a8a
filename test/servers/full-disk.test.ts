import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { createSite, scratchFolder } from '../support/site.js'

const SPACE_KIB = [0, 32, 200, 400, 600, 700, 800, 900, 1000, 1100, 1300, 8000]

// Linux gives any user a private mount, which ends with the process.
const MOUNT = 'mount -t tmpfs -o size=32m none "$0" && exec "$@"'

test('a disk that fills up at any point of a sync loses nothing that was active', async () => {
  const { root, settings } = await createSite()
  const disk = scratchFolder()
  const job = JSON.stringify({ disk, root, settings, spaceKib: SPACE_KIB })
  const node = [process.execPath, join(import.meta.dirname, 'full-disk.mjs'), job]
  const namespace = ['--map-root-user', '--mount', 'sh', '-c', MOUNT, disk]
  const rounds = JSON.parse((await promisify(execFile)('unshare', [...namespace, ...node])).stdout)

  for (const [old, { codes, afterFault, afterSync, failures, problems }] of rounds.entries()) {
    const [before, after] = [old, old + 1].map((edition) => [edition, edition, edition])
    for (const code of codes) expect(code).toMatch(/^(DISK_FULL|INDEX_UNAVAILABLE)$/)
    expect(afterFault).toHaveLength(12)
    for (const page of afterFault) expect([before, after]).toContainEqual(page)
    expect([failures, problems, afterSync]).toEqual([[], [], Array(12).fill(after)])
  }
  expect(rounds.filter(({ codes }) => codes.length > 0).length).toBeGreaterThan(5)
  expect(rounds.at(-1).codes).toEqual([])
}, 300_000)

import { expect, test } from 'vitest'
import { Pace } from '../../src/sync/queue/pace.js'

test.each([
  ['cheap documents', (count) => count, 512],
  ['costly documents', (count) => count * 2_000, 8],
  [
    'a server that takes five seconds for up to 128',
    (count) => Math.ceil(count / 128) * 5_000,
    128,
  ],
])('batches settle at a size that suits %s', async (_, msFor, expected) => {
  let now = 0
  const pace = new Pace({ now: () => now })
  const counts: number[] = []
  while (counts.length < 12) {
    await pace.timing(async (count) => {
      counts.push(count)
      now += msFor(count)
      return true
    })
  }
  expect(counts.slice(-3)).toEqual([expected, expected, expected])
})

import { afterAll, onTestFinished } from 'vitest'

type Cleanup = () => unknown

let sharedCleanups: Cleanup[] | undefined

/** Runs when the test ends, or for something that tests share, after the last of them. */
export function onFinished(cleanup: Cleanup) {
  if (sharedCleanups) sharedCleanups.unshift(cleanup)
  else onTestFinished(async () => void (await cleanup()))
}

/** Made when a test first asks for it. A test that changes its documents puts them back. */
export function shared<T>(make: () => Promise<T>) {
  const cleanups: Cleanup[] = []
  let made: Promise<T> | undefined
  afterAll(async () => {
    for (const cleanup of cleanups) await cleanup()
  })
  return () => {
    if (made) return made
    sharedCleanups = cleanups
    made = make().finally(() => {
      sharedCleanups = undefined
    })
    return made
  }
}

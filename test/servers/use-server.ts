import { beforeAll } from 'vitest'
import { borrowServer } from './borrow-server.js'
import type { urls } from './urls.js'

/** Makes sure that the server runs during this file's tests, and leaves it as it was found. */
export function useServer(name: keyof typeof urls) {
  beforeAll(() => borrowServer(name))
}
